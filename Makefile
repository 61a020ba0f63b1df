# Each target does its own set-up, in .venv. `make test PYTHON=python3.12` picks the Python.
PYTHON ?= python3

# Tests start hundreds of Pythons, and each would compile the source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test docs bench c wasm

demo: .venv/installed-for-demo
	@.venv/bin/hornbook demo

# Many tests wait on a browser or a server, so three workers fit on two cores.
test: .venv/installed-for-test
	.venv/bin/pytest --numprocesses 3 --dist loadfile

# The manual, the specification and the browser demo, as a static site. It needs node and npm.
docs: .venv/installed-for-docs bindings/wasm/node_modules
	rm -rf build/docs
	.venv/bin/hornbook try --export build/docs/demo >/dev/null
	.venv/bin/python -m tools.docs_site build/docs

# About a quarter of an hour. See docs/reference/speed.md.
bench: .venv/installed-for-bench
	for name in kernel agent commands class misconceptions loop gateway turn server crowd removal history replicas; do \
	  .venv/bin/python -m tools.bench_$$name; echo; done

# The library embeds a Python that has the kernel alone.
c: build/kernel/installed
	build/kernel/bin/python bindings/c/build.py build/c

# PYODIDE_PYTHON names a Python of Pyodide's version that has pyodide-build, to precompile with.
wasm: .venv/installed-for-demo bindings/wasm/node_modules
	.venv/bin/python bindings/wasm/bundle.py build/wasm $(PYODIDE_PYTHON)
	.venv/bin/hornbook try --export build/demo

%/node_modules: %/package.json
	npm install --prefix $* --no-package-lock --no-audit --no-fund
	@touch $@

.venv/installed-for-demo: pyproject.toml | .venv/bin/pip
	.venv/bin/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/installed-for-test: pyproject.toml | .venv/bin/pip
	.venv/bin/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@ .venv/installed-for-demo .venv/installed-for-docs

.venv/installed-for-docs: pyproject.toml | .venv/bin/pip
	.venv/bin/pip install --quiet --disable-pip-version-check --editable '.[docs]'
	@touch $@ .venv/installed-for-demo

.venv/installed-for-bench: pyproject.toml | .venv/bin/pip
	.venv/bin/pip install --quiet --disable-pip-version-check --editable '.[bench]'
	@touch $@ .venv/installed-for-demo

build/kernel/installed: kernel/pyproject.toml | build/kernel/bin/pip
	build/kernel/bin/pip install --quiet --disable-pip-version-check --editable './kernel[fast,c]'
	@touch $@

.venv/bin/pip build/kernel/bin/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || { \
	  echo "Hornbook needs Python 3.11 or later, which '$(PYTHON)' is not." \
	    "Name one: make $(MAKECMDGOALS) PYTHON=python3.11" >&2; exit 1; }
	$(PYTHON) -m venv $(@:/bin/pip=)
