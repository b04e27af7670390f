# The Python package, installed by pip: its tests, its stubs and its examples
need_python
install_package
pytest --quiet bindings/python/tests
(cd "$SCRATCH" && python -m mypy.stubtest isogauss._native)
for example in examples/python/*.py; do python "$example"; done
