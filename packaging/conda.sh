# shellcheck shell=bash
# Environments of conda-forge's packages, which need no root. Sourced by ./dev and .ci/run.

run_micromamba() {
  local program
  program=$(command -v micromamba || echo "${MAMBA_EXE:-}")
  if [[ ${program##*/} != micromamba ]]; then
    cat >&2 <<'TEXT'
dev: the compilers and libraries have to come from conda-forge here, and that needs micromamba on PATH.
It is one program, and needs no root. To get it, see

  https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html

or, if you have conda or pixi, run 'conda install -c conda-forge micromamba' or 'pixi global install micromamba'.
If you have installed all that CMake asks for yourself, set TOOLS=system.
TEXT
    return 1
  fi
  "$program" "$@" --yes --override-channels --channel conda-forge
}

# make_environment FOLDER LIST: gives FOLDER the packages in the file LIST, unless it has them.
make_environment() {
  cmp -s "$2" "$1/packages.txt" && return
  echo "Installing the packages of $2 into $1"
  # Only what micromamba has made is replaced.
  [[ ! -d $1/conda-meta ]] || rm -rf "$1"
  run_micromamba create --quiet --prefix "$1" --file "$2" && cp "$2" "$1/packages.txt"
}

# lock_environment LIST: prints the exact packages that serve LIST on a system with the glibc that LIST builds for.
lock_environment() {
  echo "# The versions that './dev lock' chose for ${1##*/}."
  CONDA_OVERRIDE_GLIBC=$(sed -n 's/^sysroot_linux-64=//p' "$1") \
    run_micromamba create --dry-run --json --name f90cuda-lock --file "$1" | python3 -c '
import json, sys
packages = json.load(sys.stdin)["actions"]["LINK"]
print("\n".join(sorted("{name}={version}={build_string}".format(**package) for package in packages)))'
}
