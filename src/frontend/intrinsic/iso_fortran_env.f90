! ISO_FORTRAN_ENV with the values that gfortran gives it on x86-64.
module iso_fortran_env
  use __fortran_builtins, only: event_type => __builtin_event_type
  use __fortran_builtins, only: lock_type => __builtin_lock_type
  use __fortran_builtins, only: team_type => __builtin_team_type
  use __fortran_builtins, only: compiler_options => __builtin_compiler_options
  use __fortran_builtins, only: compiler_version => __builtin_compiler_version
  intrinsic :: bit_size
  private :: bit_size

  integer, parameter :: int8 = 1, int16 = 2, int32 = 4, int64 = 8
  integer, parameter :: real32 = 4, real64 = 8, real128 = 16
  integer, parameter :: atomic_int_kind = 4, atomic_logical_kind = 4
  integer, parameter :: integer_kinds(5) = [1, 2, 4, 8, 16], logical_kinds(5) = [1, 2, 4, 8, 16]
  integer, parameter :: real_kinds(4) = [4, 8, 10, 16], character_kinds(2) = [1, 4]
  integer, parameter :: character_storage_size = 8, file_storage_size = 8, numeric_storage_size = bit_size(0)

  integer, parameter :: error_unit = 0, input_unit = 5, output_unit = 6
  integer, parameter :: iostat_end = -1, iostat_eor = -2, iostat_inquire_internal_unit = 5018
  integer, parameter :: stat_unlocked = 0, stat_locked = 1, stat_locked_other_image = 2
  integer, parameter :: stat_stopped_image = 6000, stat_failed_image = 6001
end module
