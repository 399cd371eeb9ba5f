"""A whole kernel as LLVM IR: one loop over jobs, and in it one loop that computes and compacts.

    i64 run(ptr jobs, ptr slots, i32 job_count, ptr events, i32 event_capacity)

returns twice the number of events, plus one if any job was flagged. Updates visit aligned vectors,
so the first may start before a job's first row; the last may run into the padding.
"""

from __future__ import annotations

from motes.compiler import INT_MIN, Graph, Layout
from motes.engines._lowering import DECLARATIONS, INTS, LANES, Lowering, ints
from motes.engines._storage import (
    COLUMNS_ADDRESS,
    COUNT,
    FLAG,
    INPUTS_ADDRESS,
    PADDING,
    PENDING,
    RECORD_WORDS,
    SERIAL,
    START,
    STRIDE,
    TABLES_ADDRESS,
)
from motes.lowlevel import Machine

_SLIDE_FROM = 512
"""With this many rows, removing the oldest moves the start instead of all the other rows."""

_LANE_NUMBERS = f"<{', '.join(f'i32 {lane}' for lane in range(LANES))}>"
_ALL = 2**LANES - 1

# Copies the staged events of one vector out, by lane and then by site. For each site, `staged`
# holds a vector that says which lanes fire, then a vector for each word.
_FLUSH = """
define private void @flush(ptr %staged, i32 %sites, i32 %width, i32 %slot, ptr %events,
                           ptr %used, i32 %capacity) noinline {
entry:
  %cells = mul i32 %sites, 8
  %record_words = add i32 %width, 1
  br label %cell
cell:
  %n = phi i32 [0, %entry], [%n.next, %skip]
  %lane = udiv i32 %n, %sites
  %site = urem i32 %n, %sites
  %vector = mul i32 %site, %record_words
  %fires.at = getelementptr [8 x i32], ptr %staged, i32 %vector, i32 %lane
  %fires = load i32, ptr %fires.at
  %count = load i32, ptr %used
  %wanted = icmp ne i32 %fires, 0
  %fits = icmp slt i32 %count, %capacity
  %go = and i1 %wanted, %fits
  br i1 %go, label %open, label %skip
open:
  %count.next = add i32 %count, 1
  store i32 %count.next, ptr %used
  %count64 = zext i32 %count to i64
  %words64 = zext i32 %record_words to i64
  %offset = mul i64 %count64, %words64
  %out = getelementptr i32, ptr %events, i64 %offset
  store i32 %slot, ptr %out
  br label %word
word:
  %w = phi i32 [1, %open], [%w.next, %word]
  %from = getelementptr [8 x i32], ptr %fires.at, i32 %w
  %value = load i32, ptr %from
  %to = getelementptr i32, ptr %out, i32 %w
  store i32 %value, ptr %to
  %w.next = add i32 %w, 1
  %more = icmp sle i32 %w.next, %width
  br i1 %more, label %word, label %skip
skip:
  %n.next = add i32 %n, 1
  %again = icmp slt i32 %n.next, %cells
  br i1 %again, label %cell, label %done
done:
  ret void
}
"""


def _bytes_constant(name: str, data: bytes) -> str:
    text = "\\" + data.hex("\\")
    return f'{name} = private constant [{len(data)} x i8] c"{text}", align 8'


def _kept_lanes() -> bytes:
    """For each set of kept lanes, their numbers, moved to the front."""
    lanes = [[lane for lane in range(LANES) if bits >> lane & 1] for bits in range(_ALL + 1)]
    return b"".join(bytes(kept).ljust(LANES, b"\0") for kept in lanes)


def kernel_ir(graph: Graph, layout: Layout, appends: bool, machine: Machine) -> str:
    code = _KernelWriter(graph, layout, appends, machine)
    code.open_job()
    code.compute_vector()
    code.report()
    code.store_vector()
    code.close_job()
    return "\n".join(
        [
            DECLARATIONS,
            "declare i32 @llvm.ctpop.i32(i32)",
            f"declare {INTS} @llvm.x86.avx2.permd({INTS}, {INTS})" * machine.has("avx2"),
            _bytes_constant("@kept_lanes", _kept_lanes()),
            *(_bytes_constant(name, data) for data, name in code.fixed_tables.items()),
            _FLUSH * bool(graph.events),
            "define i64 @run(ptr %jobs, ptr %slots, i32 %job_count, ptr %events, i32 %capacity)",
            '"stackrealign" alignstack(32) {',  # or spilled vectors would straddle cache lines
            *code.lines,
            "}",
        ]
    )


class _KernelWriter(Lowering):
    """Row `%from` is read and written back at `%to`; the kept rows so far start at `%first`."""

    def __init__(self, graph: Graph, layout: Layout, appends: bool, machine: Machine) -> None:
        super().__init__(machine)
        self._graph, self._layout, self._appends = graph, layout, appends
        self._offsets: dict[str, str] = {}

    def _word(self, index: int) -> str:
        return self.let(f"getelementptr i32, ptr %record, i32 {index}")

    def _get(self, index: int) -> str:
        return self.let(f"sext i32 {self.let(f'load i32, ptr {self._word(index)}')} to i64")

    def _set(self, index: int, value: str) -> None:
        self.write(f"store i32 {self.let(f'trunc i64 {value} to i32')}, ptr {self._word(index)}")

    def _cell(self, column: str, row: str) -> str:
        return self.let(f"getelementptr i32, ptr {self._offsets[column]}, i64 {row}")

    def _load(self, column: str) -> str:
        return self.let(f"load {INTS}, ptr {self._cell(column, '%from')}, align 4")

    def open_job(self) -> None:
        staged = max(len(self._graph.events) * (self._graph.event_width + 1), 1)
        self.write(f"""
            entry:
              %used = alloca i32
              %flagged = alloca i32
              %staged = alloca [{staged} x [{LANES} x i32]]
              store i32 0, ptr %used
              store i32 0, ptr %flagged
              br label %next_job
            next_job:
              %job = phi i32 [0, %entry], [%job.next, %flag.done], [%job.next, %find_job]
              %jobs_left = icmp slt i32 %job, %job_count
              br i1 %jobs_left, label %find_job, label %finish
            find_job:
              %job.next = add i32 %job, 1
              %slot.at = getelementptr i32, ptr %slots, i32 %job
              %slot = load i32, ptr %slot.at
              %record = getelementptr [{RECORD_WORDS} x i32], ptr %jobs, i32 %slot""")
        start, count, stride = self._get(START), self._get(COUNT), self._get(STRIDE)
        self.write(f"""
              %start = add i64 {start}, 0
              %after = add i64 {start}, {count}
              %room = sub i64 {stride}, {PADDING}
              %free = sub i64 %room, %after""")
        if self._appends:
            pending = self._get(PENDING)
            self.write(f"""
              %fits = icmp sle i64 {pending}, %free
              %rows = select i1 %fits, i64 {pending}, i64 %free
              %row_zero = add i64 %after, 0
              %begin = add i64 %after, 0
              %target = add i64 %after, 0""")
        else:
            # Once most of the spare room is in front, this pass also moves the rows back.
            self.write(f"""
              %rows = add i64 {count}, 0
              %row_zero = add i64 {start}, 0
              %begin = and i64 {start}, {-LANES}
              %large = icmp sge i64 {count}, {_SLIDE_FROM}
              %ample = mul i64 %free, 3
              %roomy = icmp sle i64 {start}, %ample
              %slides = and i1 %large, %roomy
              %target = select i1 %slides, i64 %begin, i64 0""")
        self.write("""
              %end = add i64 %row_zero, %rows
              %any = icmp sgt i64 %rows, 0
              br i1 %any, label %prepare, label %next_job""")
        self.begin("prepare")
        addresses = {"columns": COLUMNS_ADDRESS, "inputs": INPUTS_ADDRESS, "tables": TABLES_ADDRESS}
        for name, index in addresses.items():
            self.write(f"%{name} = load ptr, ptr {self._word(2 * index)}")
        for position, column in enumerate(self._layout):
            offset = self.let(f"mul i64 {stride}, {position}")
            self._offsets[column] = self.let(f"getelementptr i32, ptr %columns, i64 {offset}")
        self.lower(node for node in self._graph.nodes if not node.varies)
        # Indices carry a flipped sign bit, so that one signed comparison checks both ends.
        self._row_count, before = (
            self.splat(self.let(f"xor i32 {self.let(f'trunc i64 {rows} to i32')}, {INT_MIN}"))
            for rows in ("%rows", self.let("sub i64 %begin, %row_zero"))
        )
        self.write(f"%index.first = add {INTS} {before}, {_LANE_NUMBERS}\nbr label %vector")

    def compute_vector(self) -> None:
        self.begin("vector")
        self.write(f"""
              %index = phi {INTS} [%index.first, %prepare], [%index.next, %stored]
              %flags = phi {INTS} [zeroinitializer, %prepare], [%flags.next, %stored]
              %from = phi i64 [%begin, %prepare], [%from.next, %stored]
              %to = phi i64 [%target, %prepare], [%to.next, %stored]
              %first = phi i64 [%target, %prepare], [%first.next, %stored]""")
        self.write(f"%index.next = add {INTS} %index, {ints(LANES)}")
        self.active = self.widen(self.compare("slt", INTS, "%index", self._row_count))
        for node in self._graph.nodes:
            if node.op == "load":
                self.values[node] = self.from_words(self._load(node.detail), node.type)
            elif node.op == "index":
                self.values[node] = self.let(f"xor {INTS} %index, {ints(INT_MIN)}")
            elif node.varies:
                self.lower([node])

    def _in_active_lanes(self, mask: str) -> str:
        return self.let(f"and {INTS} {mask}, {self.active}")

    def _rarely(self, mask: str, label: str) -> None:
        hit = self.let(f"icmp ne i32 {self.lane_bits(mask)}, 0")
        self.write(f"br i1 {hit}, label %{label}, label %{label}.done")
        self.begin(label)

    def report(self) -> None:
        graph = self._graph
        raised = self._in_active_lanes(self.values[graph.flag])
        self.write(f"%flags.next = or {INTS} %flags, {raised}")
        if not graph.events:
            return
        fires = [self._in_active_lanes(self.values[event.when]) for event in graph.events]
        either = fires[0]
        for mask in fires[1:]:
            either = self.let(f"or {INTS} {either}, {mask}")
        self._rarely(either, "output")
        width = graph.event_width
        for site, event in enumerate(graph.events):
            vectors = [fires[site], *(self.values[word] for word in event.words)]
            vectors += ["zeroinitializer"] * (width - len(event.words))
            for position, vector in enumerate(vectors, site * (width + 1)):
                cell = self.let(f"getelementptr [{LANES} x i32], ptr %staged, i32 {position}")
                self.write(f"store {INTS} {vector}, ptr {cell}, align 4")
        self.write(f"""
              call void @flush(ptr %staged, i32 {len(fires)}, i32 {width}, i32 %slot, ptr %events,
                               ptr %used, i32 %capacity)
              br label %output.done
            output.done:""")

    def store_vector(self) -> None:
        graph = self._graph
        bits = self.lane_bits(self._in_active_lanes(self.values[graph.keep]))
        changed = {column: self.to_words(node) for column, node in graph.stores.items()}
        kept = self.let(f"zext i32 {self.let(f'call i32 @llvm.ctpop.i32(i32 {bits})')} to i64")
        self.write(f"%to.packed = add i64 %to, {kept}\n%from.next = add i64 %from, {LANES}")
        if self._appends:  # too few rows to be worth more than one way of storing them
            self.write("br label %pack")
            self._pack(changed, bits)
            self.write("stored:\n%to.next = add i64 %to.packed, 0\n%first.next = add i64 %first, 0")
        else:
            self._store_updated(changed, bits, kept)
        self.write("""
              %rows_left = icmp slt i64 %from.next, %end
              br i1 %rows_left, label %vector, label %job_done""")

    def _store_updated(self, changed: dict[str, str], bits: str, kept: str) -> None:
        """Rows that stay where they are need only their changed columns written."""
        self.write(f"""
              %whole = icmp eq i32 {bits}, {_ALL}
              br i1 %whole, label %all_kept, label %some_removed
            all_kept:
              %unmoved = icmp eq i64 %to, %from
              br i1 %unmoved, label %in_place, label %move
            some_removed:
              %below = sub i32 {bits}, 1
              %filled = or i32 {bits}, %below
              %filled.lanes = and i32 %filled, {_ALL}
              %only_leading = icmp eq i32 %filled.lanes, {_ALL}
              %none_yet = icmp eq i64 %first, %from
              %at_front = and i1 %none_yet, %slides
              %slide = and i1 %at_front, %only_leading
              %first.slid = sub i64 %from.next, {kept}
              br i1 %slide, label %in_place, label %pack
            in_place:
              %first.placed = phi i64 [%first, %all_kept], [%first.slid, %some_removed]""")
        for column, words in changed.items():
            self.write(f"store {INTS} {words}, ptr {self._cell(column, '%from')}, align 4")
        self.write("br label %stored\nmove:")
        for column in self._layout:
            words = changed.get(column) or self._load(column)
            self.write(f"store {INTS} {words}, ptr {self._cell(column, '%to')}, align 4")
        self.write("br label %stored")
        self._pack(changed, bits)
        self.write("""
            stored:
              %to.next = phi i64 [%from.next, %in_place], [%to.packed, %move], [%to.packed, %pack]
              %first.next = phi i64 [%first.placed, %in_place], [%first, %move], [%first, %pack]""")

    def _pack(self, changed: dict[str, str], bits: str) -> None:
        self.begin("pack")
        entry = self.let(f"getelementptr i64, ptr @kept_lanes, i32 {bits}")
        lanes = self.let(f"zext <8 x i8> {self.let(f'load <8 x i8>, ptr {entry}')} to {INTS}")
        for column in self._layout:
            words = self._permute(changed.get(column) or self._load(column), lanes)
            self.write(f"store {INTS} {words}, ptr {self._cell(column, '%to')}, align 4")
        self.write("br label %stored")

    def _permute(self, words: str, lanes: str) -> str:
        if self.machine.has("avx2"):
            return self.let(f"call {INTS} @llvm.x86.avx2.permd({INTS} {words}, {INTS} {lanes})")
        result = "poison"
        for lane in range(LANES):
            source = self.let(f"extractelement {INTS} {lanes}, i32 {lane}")
            word = self.let(f"extractelement {INTS} {words}, i32 {source}")
            result = self.let(f"insertelement {INTS} {result}, i32 {word}, i32 {lane}")
        return result

    def close_job(self) -> None:
        self.begin("job_done")
        if self._appends:
            self._set(COUNT, self.let("sub i64 %to.next, %start"))
            self._set(SERIAL, self.let(f"add i64 {self._get(SERIAL)}, %rows"))
            self._set(PENDING, "0")
        else:
            count = self.let("sub i64 %to.next, %first.next")
            empty = self.let(f"icmp eq i64 {count}, 0")
            self._set(COUNT, count)
            self._set(START, self.let(f"select i1 {empty}, i64 0, i64 %first.next"))
        self._rarely("%flags.next", "flag")
        self.write(f"""
              store i32 1, ptr {self._word(FLAG)}
              store i32 1, ptr %flagged
              br label %flag.done
            flag.done:
              br label %next_job
            finish:
              %event_count = load i32, ptr %used
              %any_flag = load i32, ptr %flagged
              %events64 = zext i32 %event_count to i64
              %flag64 = zext i32 %any_flag to i64
              %doubled = shl i64 %events64, 1
              %result = or i64 %doubled, %flag64
              ret i64 %result""")
