import numpy as np
from scipy.spatial.distance import cdist

from motion_synth_ros.planning.outlines import enclose, gaps, merged


def spine(outline):
    return np.linspace(outline[:2], outline[2:4], 400)


def test_gaps_are_those_between_sampled_spines():
    rng = np.random.default_rng(0)
    first, second = rng.uniform([-1, -1, -1, -1, 0], [1, 1, 1, 1, 0.3], (2, 60, 5))
    first[:10, 2:4] = first[:10, :2]
    sampled = [cdist(spine(a), spine(b)).min() - a[4] - b[4] for a, b in zip(first, second)]
    assert np.allclose(gaps(first, second), sampled, atol=0.005)


def test_an_outline_holds_its_circles_and_is_tight():
    rng = np.random.default_rng(1)
    circles = rng.uniform([-1, -0.1, 0.02], [1, 0.1, 0.1], (20, 30, 3))
    for own, outline in zip(circles, enclose(circles)):
        assert (cdist(own[:, :2], spine(outline)).min(1) + own[:, 2] < outline[4] + 0.005).all()
        assert outline[4] < 0.33


def test_an_outline_merged_with_itself_does_not_grow():
    outline = np.array([0.3, -0.2, 0.9, 0.17, 0.25])
    assert np.allclose(merged(outline, outline, outline), outline, atol=1e-6)
