# Run with -P in the output folder: generates everything for the protocol INPUT.
# rpcgen refuses to overwrite, and copies its input's path into #include lines,
# so it runs on a copy.

get_filename_component(name ${INPUT} NAME_WE)
file(COPY_FILE ${INPUT} ${name}.x)

function(generate flag output)
  file(REMOVE ${output})
  execute_process(COMMAND ${RPCGEN} -M -i 0 ${flag} -o ${output} ${name}.x COMMAND_ERROR_IS_FATAL ANY)
endfunction()

generate(-h ${name}.h)
generate(-c ${name}_xdr.c)
generate(-l ${name}_clnt.c)
generate(-m ${name}_svc.c)

# Each string<MESSAGE_MAX> holds a problem, which has a codec of its own in proto/xdr.c.
# So do the Labels named why and remark.
file(READ ${name}_xdr.c codecs)
string(REGEX REPLACE "xdr_string( [^\n]+ MESSAGE_MAX\\))" "xdr_problem\\1" codecs "${codecs}")
string(REGEX REPLACE "xdr_Label( \\(xdrs, &objp->(why|remark))" "xdr_problem\\1, LABEL_MAX" codecs "${codecs}")
file(WRITE ${name}_xdr.c "#include \"proto/xdr.h\"\n${codecs}")

# NAME-owned.h is what our own code includes: it lets g_auto and g_autoptr own each struct.
file(READ ${name}.x text)
set(owned "#pragma once\n#include \"proto/xdr.h\"\n#include \"${name}.h\"\n")
string(REGEX MATCHALL "%#include \"[a-z]+" includes "${text}")
foreach(include ${includes})
  string(SUBSTRING ${include} 1 -1 include)
  string(APPEND owned "${include}-owned.h\"\n")
endforeach()
string(REGEX MATCHALL "\nstruct [A-Za-z]+" structs "${text}")
foreach(struct ${structs})
  string(REPLACE "\nstruct " "" type ${struct})
  string(APPEND owned "XDR_OWNED(${type})\n")
endforeach()

# SQL_NAME is the value of the constant or enumerator NAME as a string, for use in statements.
string(REGEX MATCHALL "\n(const| +) [A-Z][A-Z_]+ = [0-9]+" constants "${text}")
foreach(constant ${constants})
  string(REGEX REPLACE ".* ([A-Z_]+) = ([0-9]+)" "#define SQL_\\1 \"\\2\"\n" definition "${constant}")
  string(APPEND owned "${definition}")
endforeach()
file(WRITE ${name}-owned.h "${owned}")
