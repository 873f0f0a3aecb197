# Writes LIST, for the linker's --dynamic-list: the runtime's own symbols in LIBRARY. A pattern would not do,
# because it would also export the markers of a program's procedures, which a plug-in may have others of.
execute_process(COMMAND ${NM} --dynamic --defined-only ${LIBRARY} OUTPUT_VARIABLE table COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[A-Za-z0-9_]*(f90cuda|__wrap_)[A-Za-z0-9_]*" symbols "${table}")
list(JOIN symbols ";\n" symbols)
file(WRITE ${LIST} "{\n${symbols};\n};\n")
