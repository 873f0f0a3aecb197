#pragma once

/// Adds up values on the GPU with CUB, and waits for the result.
double cubSum(const double *values, int count);
