# pip: --force-reinstall --no-deps .
# pip: numpy
"""Our Python package, beside NumPy's continuous Gaussian."""

import numpy as np
from harness import Case, serve

import isogauss

COUNT = 10**6

sampler = isogauss.DiscreteGaussian(sigma=3.2).sampler()
rng = np.random.default_rng()
integers, floats = np.zeros(COUNT, np.int64), np.zeros(COUNT)
draw, normal = sampler.sample, rng.standard_normal
per_call = isogauss.PerCallGaussian(1.28, 4, method="auto").sampler().sample
centers = np.array([0.5, -17.3, 1e9, 2.25])

serve(
    [
        Case("out", "", COUNT, lambda: sampler.sample(out=integers)),
        Case("one", "", 1024, lambda: [draw() for _ in range(1024)]),
        Case("short", "", 256 * 16, lambda: [draw(16) for _ in range(256)]),
        Case("numpy short", "", 256 * 16, lambda: [normal(16) for _ in range(256)]),
        Case("floats", "", 1024, lambda: [per_call(5.0, 2.0) for _ in range(1024)]),
        Case("wholes", "", 1024, lambda: [per_call(5, 2) for _ in range(1024)]),
        Case("four", "", 256 * 4, lambda: [per_call(centers, 2.0) for _ in range(256)]),
        # This is faster than `normal`, which allocates and scales.
        Case("numpy", "", COUNT, lambda: rng.standard_normal(out=floats)),
    ]
)
