#include "command.h"

#include <iostream>

int main(int count, char **arguments) {
  return f90cuda::stats::runCommand(count, arguments, std::cout, std::cerr);
}
