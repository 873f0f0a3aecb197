#include "command.h"

#include <iostream>

int main(int count, char **arguments) {
  return f90cuda::tune::runCommand(count, arguments, std::cout, std::cerr);
}
