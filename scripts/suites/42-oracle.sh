# Certificates and samples of the command line, against an independent oracle in Python
need_python
build_workspace
ISOGAUSS=${CARGO_TARGET_DIR:-target}/debug/isogauss PYTHONPATH=audit pytest --quiet audit/oracle
