! A driver that cannot be used means the CPU, and a kernel that fails stops the program.
! REQUIRES: nvcc
! RUN: rm -rf %t && mkdir -p %t/new %t/old && cd %t
! RUN: gcc -shared -fPIC %S/Inputs/faulty_driver.c -o new/libcuda.so.1
! RUN: gcc -shared -fPIC %S/Inputs/faulty_driver.c -o old/libcuda.so.1 -DOLD
! RUN: gfortran -O2 %s -o reference && ./reference > expected
! RUN: %f90cuda -O2 %s -o program

! With this, 'auto' wants the GPU for every region.
! RUN: export F90CUDA_VERIFY=1
! RUN: FAULT=none LD_LIBRARY_PATH=old F90CUDA_PROFILE=old.json ./program | diff expected -
! RUN: FAULT=start LD_LIBRARY_PATH=new F90CUDA_PROFILE=start.json ./program | diff expected -
! RUN: grep '"cpu": 1' old.json && grep '"cpu": 1' start.json
! RUN: unset F90CUDA_VERIFY

! RUN: export F90CUDA_TARGET=gpu
! RUN: FAULT=none LD_LIBRARY_PATH=old not ./program 2>&1 | grep 'no GPU can be used: the CUDA driver is too old'
! RUN: FAULT=start LD_LIBRARY_PATH=new not ./program 2>&1 | grep 'no GPU can be used: the driver does not fit'
! RUN: FAULT=load LD_LIBRARY_PATH=new not ./program 2>&1 | grep 'cannot be loaded on the faulty GPU'
! RUN: FAULT=memory LD_LIBRARY_PATH=new F90CUDA_PROFILE=memory.json ./program | diff expected -
! RUN: grep 'the device has too little memory' memory.json
! RUN: FAULT=kernel LD_LIBRARY_PATH=new not ./program 2>&1 | FileCheck %s
program faulty_driver
  implicit none
  integer :: a(100000), i
  ! CHECK: error: {{.*}}faulty_driver.f90:[[@LINE+1]]: the region failed on the GPU: an illegal memory access
  do i = 1, size(a)
    a(i) = mod(i, 7)
  end do
  print *, a(5), a(size(a))
end program
