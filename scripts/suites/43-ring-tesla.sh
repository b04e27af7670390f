# Ring-TESLA against a reference in Python, with values forced onto every edge
need_python
build_workspace
RING_TESLA_MODEL=${CARGO_TARGET_DIR:-target}/debug/examples/ring_tesla_model \
    pytest --quiet audit/ring_tesla
