"""Lit's set-up. Its parameters:

-Dbuild=FOLDER    the build folder (default: build)
-Dcuda=yes        compile the programs' CUDA wherever nvcc is, even without a GPU, as `./dev test` does
-Dlibraries=no    leave out the tests that need MPI, LAPACK, HDF5 or netCDF
-Dexport=FOLDER   only build the programs, as `./dev export` does
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import lit.formats

here = Path(__file__).resolve().parent
build = Path(lit_config.params.get("build", here.parent.parent / "build")).resolve()
compiler = build / "bin" / "f90cuda"
if not compiler.exists():
    lit_config.fatal(f"{compiler} is missing: run ./dev build, or name another folder with -Dbuild=FOLDER")

config.name = "f90cuda"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".f90", ".F90", ".f", ".F", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = str(here)
config.test_exec_root = str(build / "tests" / "lit")

settings = dict(re.findall(r"^(\w+):\w+=(.*)$", (build / "CMakeCache.txt").read_text(), re.MULTILINE))
llvm = Path(lit_config.params.get("llvm", settings["F90CUDA_LLVM_DIR"]))
# The folder of conda-forge's tools, if the build has them from there.
conda = settings.get("F90CUDA_ENVIRONMENT")
folders = [build / "bin", os.environ["PATH"], build / "venv/bin", llvm / "bin", llvm / "libexec/llvm"]
config.environment["PATH"] = os.pathsep.join(map(str, folders))
for variable in ("CUDA_VISIBLE_DEVICES", "F90CUDA_FC", "F90CUDA_CXX", "F90CUDA_NVCC", "ASAN_OPTIONS"):
    if variable in os.environ:
        config.environment[variable] = os.environ[variable]
# A machine profile under the developer's own HOME would change where regions run.
home = build / "tests" / "home"
home.mkdir(parents=True, exist_ok=True)
config.environment["HOME"] = str(home)


def has_gpu():
    if not shutil.which("nvidia-smi"):
        return False
    return subprocess.run(["nvidia-smi", "-L"], capture_output=True, check=False).stdout.startswith(b"GPU")


if shutil.which(os.environ.get("F90CUDA_NVCC", "nvcc")) or shutil.which("/usr/local/cuda/bin/nvcc"):
    config.available_features.add("nvcc")
    if has_gpu():
        config.available_features.add("gpu")
if settings["F90CUDA_SANITIZERS"]:
    config.available_features.add("sanitizers")
if "avx2" in Path("/proc/cpuinfo").read_text().split():
    config.available_features.add("avx2")
if conda:
    config.available_features.add("conda")

# conda-forge gives every gfortran the newest libgfortran, which changed IEEE_SET_ROUNDING_MODE's arguments in 13.
gfortran = Path(shutil.which(os.environ.get("F90CUDA_FC", "gfortran")) or "gfortran")
if list(gfortran.parent.parent.glob("conda-meta/gfortran_impl_linux-64-1[12].*")):
    config.available_features.add("mismatched-libgfortran")

if conda:
    # Its HDF5 and netCDF have the modules of a later gfortran.
    libraries = {"mpi": f"{conda}/bin/mpif90", "lapack": f"{conda}/lib/liblapack.so"}
else:
    libraries = {
        "mpi": shutil.which("mpif90"),
        "lapack": "/usr/lib/x86_64-linux-gnu/liblapack.so",
        "fftw": "/usr/include/fftw3.f03",
        "hdf5": "/usr/include/hdf5/serial/hdf5.mod",
        "netcdf": "/usr/include/netcdf.mod",
    }
for feature, file in libraries.items():
    if file and Path(file).exists() and lit_config.params.get("libraries") != "no":
        config.available_features.add(feature)

for program in ("chromium", "meson", "fpm", "pkg-config", "dpkg-shlibdeps", "help2man", "h5fc", "nf-config"):
    if shutil.which(program, path=config.environment["PATH"]):
        config.available_features.add(program)

compare = [sys.executable, str(here / "compare.py"), "--compiler", str(compiler)]
if "export" in lit_config.params:
    compare += ["--build-into", str(Path(lit_config.params["export"]).resolve())]
elif "gpu" in config.available_features:
    compare.append("--gpu")
elif "nvcc" in config.available_features and lit_config.params.get("cuda") == "yes":
    compare.append("--cuda")
    lit_config.note("no GPU: the programs' CUDA is compiled, but does not run")
else:
    lit_config.note("no GPU or no nvcc: the programs' CUDA is neither compiled nor run")

config.substitutions.append(("%compare", shlex.join(compare)))
config.substitutions.append(("%f90cuda", shlex.quote(str(compiler))))
config.substitutions.append(("%build", shlex.quote(str(build))))
config.substitutions.append(("%private", shlex.quote(str(build / "lib" / "f90cuda"))))
config.substitutions.append(("%python", shlex.quote(sys.executable)))
