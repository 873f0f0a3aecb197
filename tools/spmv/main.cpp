#include "command.h"

#include <iostream>

int main(int count, char **arguments) {
  return f90cuda::spmv::runCommand(count, arguments, std::cout, std::cerr);
}
