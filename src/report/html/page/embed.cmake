# Builds the HTML pages into the command. Included, this file adds the rule; the rule runs it again as a
# script, which puts each page's style sheets and scripts inline and writes the result as C arrays.
if(NOT CMAKE_SCRIPT_MODE_FILE)
  file(GLOB page_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.html ${CMAKE_CURRENT_LIST_DIR}/*.css
       ${CMAKE_CURRENT_LIST_DIR}/*.js)
  set(page_output ${CMAKE_CURRENT_BINARY_DIR}/html_page.c)
  add_custom_command(
    OUTPUT ${page_output}
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=${page_output} -P ${CMAKE_CURRENT_LIST_FILE}
    DEPENDS ${page_sources} ${CMAKE_CURRENT_LIST_FILE}
    VERBATIM)
  target_sources(phase_analysis PRIVATE ${page_output})
  return()
endif()

cmake_minimum_required(VERSION 3.16...3.25)

function(put_inline pattern element)
  while(page MATCHES "${pattern}")
    set(reference "${CMAKE_MATCH_0}")
    file(READ ${CMAKE_CURRENT_LIST_DIR}/${CMAKE_MATCH_1} content)
    string(REPLACE "${reference}" "<${element}>\n${content}</${element}>" page "${page}")
  endwhile()
  set(page "${page}" PARENT_SCOPE)
endfunction()

function(append_array name text)
  # Through a file, as string(HEX) takes CMake 3.18.
  file(WRITE ${OUTPUT}.part "${text}")
  file(READ ${OUTPUT}.part bytes HEX)
  file(REMOVE ${OUTPUT}.part)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  string(REPLACE "0x0a," "0x0a,\n" bytes "${bytes}")
  set(source "${source}\nconst unsigned char ${name}[] = {\n${bytes}0};\n" PARENT_SCOPE)
endfunction()

set(source "#include \"report/html/page_text.h\"\n")
foreach(name page scaling)
  file(READ ${CMAKE_CURRENT_LIST_DIR}/${name}.html page)
  put_inline("<link rel=\"stylesheet\" href=\"([a-z_]+\\.css)\">" style)
  put_inline("<script src=\"([a-z_]+\\.js)\"></script>" script)
  string(REGEX MATCH "^(.*)@PROFILE@(.*)$" page "${page}")
  set(before "${CMAKE_MATCH_1}")
  set(after "${CMAKE_MATCH_2}")
  append_array(${name}_before_data "${before}")
  append_array(${name}_after_data "${after}")
endforeach()
file(WRITE ${OUTPUT} "${source}")
