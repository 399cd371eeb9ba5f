"""Run the benchmarks and print their table."""

import argparse

from benchmarks import (
    browser,
    combat,
    crowds,
    editor,
    everyday,
    filters,
    first_use,
    flocking,
    following,
    grids,
    links,
    memory,
    numpy_emitters,
    opengl,
    pairs,
    report,
    speed,
    sweep,
    targets,
)

SPEED = {
    measure.__name__: measure
    for measure in (
        everyday.everyday,
        everyday.moved,
        everyday.teleported,
        everyday.additive,
        everyday.writes,
        everyday.crowded,
        following.following,
        speed.bursts,
        speed.update,
        speed.sprites,
        speed.emitters,
        speed.million,
        speed.start,
        first_use.first_use,
        speed.play,
        speed.jitter,
        speed.fallback,
        numpy_emitters.numpy_emitters,
        speed.libraries,
        speed.limits,
        speed.presets,
    )
}
OTHERS = {
    "sweep": sweep.figures,
    "collisions": pairs.figures,
    "targets": targets.figures,
    "combat": combat.figures,
    "flocking": flocking.figures,
    "pile": crowds.pile,
    "pymunk": crowds.against_pymunk,
    "water": crowds.water,
    "slime": grids.slime,
    "gravity": grids.gravity,
    "links": links.figures,
    "filters": filters.figures,
    "opengl": opengl.figures,
    "chromium": browser.in_chromium,
    "node": browser.in_node,
    "editor": editor.figures,
    "memory": memory.memory,
    "soak": memory.soak,
}


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("only", nargs="*", help=f"any of {', '.join(SPEED | OTHERS)}; default all")
    parser.add_argument("--write", action="store_true", help="update docs/performance.md")
    arguments = parser.parse_args()
    chosen = arguments.only or [*SPEED, *OTHERS]
    if unknown := set(chosen) - {*SPEED, *OTHERS}:
        parser.error(f"no benchmark is named {', '.join(sorted(unknown))}")
    rows = []
    print(report.hardware(), report.HEADER, sep="\n\n")
    for name in filter(chosen.__contains__, SPEED):
        for row in SPEED[name]():
            print(row, flush=True)
            rows.append(row)
    if arguments.write and set(chosen) >= set(SPEED):
        report.write("speed", "\n".join([report.hardware(), "", report.HEADER, *map(str, rows)]))
        (report.DOCS / "images" / "performance.svg").write_text(report.chart(rows))
    for name in filter(chosen.__contains__, OTHERS):
        text = "\n".join(f"- {line}" for line in OTHERS[name]())
        print(text, flush=True)
        if arguments.write:
            report.write(name, text)


main()
