from motes.demos.cloth import Cloth


def test_the_cloth_stands_the_wind_but_not_a_pull_or_a_blade():
    demo = Cloth(seed=1)
    whole = len(demo.simulate(0).links)
    assert len(demo.simulate(1).links) == whole
    torn = len(demo.simulate(0.3, "0 mousedown 400 200; 0.1 move 20 550; 0.2 mouseup").links)
    assert torn < whole and len(demo.links.pinned) == 9
    assert len(demo.simulate(0.1, "0 mousedown 950 90 right; 0.05 move 600 90").links) < torn - 9
    assert len(demo.simulate(0.1, "0 mouseup right; 0 key space").links) == whole
