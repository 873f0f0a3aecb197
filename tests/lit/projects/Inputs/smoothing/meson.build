project('smoothing', 'fortran')
weights = library('weights', 'src/weights.f90')
field = library('field', 'src/field.F90', link_with: weights)
executable('main', 'app/main.f90', link_with: [field, weights])
