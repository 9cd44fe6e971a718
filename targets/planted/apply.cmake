# cmake -DFROM=folder -DTO=folder "-DFILES=a.h;b.c" "-DEDITS=x.edit;y.edit" -P apply.cmake
#
# Copies FILES with EDITS applied. An edit file is prose, then hunks. A hunk is a line "@@ FILE"
# and then lines that start with "-" (removed), "+" (added) or " " (kept). It has no line numbers,
# so it outlives changes elsewhere in the file, but its old text must occur exactly once.
cmake_minimum_required(VERSION 3.22)

# One side of a hunk: without the lines marked DROPPED, and without the marks.
function(side_of hunk dropped result)
  string(REGEX REPLACE "\n[${dropped}][^\n]*" "" text "${hunk}")
  string(REGEX REPLACE "\n[-+ ]" "\n" text "${text}")
  set(${result} "${text}\n" PARENT_SCOPE)
endfunction()

function(apply_hunk edit name hunk)
  side_of("${hunk}" "+" old)
  side_of("${hunk}" "-" new)
  string(FIND "${text_${name}}" "${old}" first)
  string(FIND "${text_${name}}" "${old}" last REVERSE)
  if(first EQUAL -1 OR NOT first EQUAL last)
    message(FATAL_ERROR "${edit}: these lines must occur exactly once in ${FROM}/${name}:${old}")
  endif()
  string(REPLACE "${old}" "${new}" text "${text_${name}}")
  set(text_${name} "${text}" PARENT_SCOPE)
endfunction()

foreach(name ${FILES})
  file(READ ${FROM}/${name} text_${name})
endforeach()

foreach(edit ${EDITS})
  file(READ ${edit} rest)
  string(REGEX REPLACE "\n+$" "" rest "${rest}")
  string(FIND "${rest}" "\n@@ " start REVERSE)
  if(start EQUAL -1)
    message(FATAL_ERROR "${edit} has no hunk")
  endif()
  while(NOT start EQUAL -1)
    string(SUBSTRING "${rest}" ${start} -1 hunk)
    string(SUBSTRING "${rest}" 0 ${start} rest)
    string(REGEX MATCH "^\n@@ ([^\n]+)(.*)$" hunk "${hunk}")
    apply_hunk(${edit} ${CMAKE_MATCH_1} "${CMAKE_MATCH_2}")
    string(FIND "${rest}" "\n@@ " start REVERSE)
  endwhile()
endforeach()

foreach(name ${FILES})
  file(WRITE ${TO}/${name} "${text_${name}}")
endforeach()
