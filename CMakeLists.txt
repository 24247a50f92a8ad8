# Wraps Cargo's release build. add_subdirectory and FetchContent give the targets that find_package
# does, and `cmake --install` installs what `make install` does.
cmake_minimum_required(VERSION 3.19)
file(STRINGS Cargo.toml VERSION REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9.]+" VERSION "${VERSION}")
project(trireme VERSION ${VERSION} LANGUAGES C)
include(GNUInstallDirs)

find_program(TRIREME_CARGO cargo HINTS "$ENV{HOME}/.cargo/bin" REQUIRED NO_CMAKE_FIND_ROOT_PATH)
set(TRIREME_RUST_TARGET "" CACHE STRING "Rust's name for the target, if that is not Cargo's default")
if(CMAKE_CROSSCOMPILING AND NOT TRIREME_RUST_TARGET)
  message(FATAL_ERROR "To cross-compile trireme, set TRIREME_RUST_TARGET, as in x86_64-pc-windows-gnu")
endif()

if(MSVC)
  set(platform msvc)
elseif(WIN32)
  set(platform mingw)
  # Rust's default on Windows is MSVC.
  if(NOT TRIREME_RUST_TARGET)
    set(TRIREME_RUST_TARGET x86_64-pc-windows-gnu)
  endif()
elseif(APPLE)
  set(platform macos)
else()
  set(platform elf)
endif()

# Each role in files.txt becomes a variable, such as STATIC, that lists its names on this platform.
foreach(role SHARED IMPORT STATIC FILE SPARE TEMPLATE NEEDS)
  string(TOLOWER "^(all|${platform}) +${role} +" start)
  file(STRINGS packaging/files.txt ${role} REGEX "${start}")
  list(TRANSFORM ${role} REPLACE "${start}" "")
endforeach()

# ---- Building ----

set(cargo_flags --release --locked --manifest-path "${PROJECT_SOURCE_DIR}/Cargo.toml" --target-dir "${PROJECT_BINARY_DIR}/cargo")
if(TRIREME_RUST_TARGET)
  list(APPEND cargo_flags --target ${TRIREME_RUST_TARGET})
endif()
if(CMAKE_CROSSCOMPILING AND NOT MSVC)
  list(APPEND cargo_flags --config "target.${TRIREME_RUST_TARGET}.linker='${CMAKE_C_COMPILER}'")
endif()
get_filename_component(built "${PROJECT_BINARY_DIR}/cargo/${TRIREME_RUST_TARGET}/release" ABSOLUTE)
set(lib "${PROJECT_BINARY_DIR}/lib")
set(libraries ${SHARED} ${IMPORT} ${STATIC} ${FILE})

if(platform STREQUAL elf)
  set(finish bash "${PROJECT_SOURCE_DIR}/packaging/elf.sh" "${built}" "${lib}")
else()
  list(TRANSFORM libraries PREPEND "${built}/" OUTPUT_VARIABLE from_cargo)
  set(finish "${CMAKE_COMMAND}" -E copy ${from_cargo} "${lib}")
endif()
list(TRANSFORM libraries PREPEND "${lib}/")

# Cargo knows what is stale, so it runs every time. The rest runs only if it has made something.
set(with_cc "${CMAKE_COMMAND}" -E env "CC=${CMAKE_C_COMPILER}")
add_custom_target(trireme_cargo
  COMMAND ${with_cc} "${TRIREME_CARGO}" build ${cargo_flags} BYPRODUCTS "${built}/${STATIC}" USES_TERMINAL VERBATIM)
add_custom_command(OUTPUT ${libraries} COMMAND ${with_cc} ${finish} DEPENDS "${built}/${STATIC}" VERBATIM)
add_custom_target(trireme_libraries ALL DEPENDS ${libraries})
add_dependencies(trireme_libraries trireme_cargo)

# ---- The targets, from the same package file that is installed ----

set(LIB_TO_INCLUDE "${PROJECT_SOURCE_DIR}/include")
set(LIB_TO_SHARED ${SHARED})
configure_file(packaging/triremeConfig.cmake.in lib/cmake/trireme/targets.cmake @ONLY)
include("${lib}/cmake/trireme/targets.cmake")
set(trireme_FORTRAN_MODULE "${trireme_FORTRAN_MODULE}" CACHE INTERNAL "The source of trireme's Fortran module")
foreach(target trireme::trireme trireme::static trireme::ncarg trireme::glu)
  if(TARGET ${target})
    set_target_properties(${target} PROPERTIES IMPORTED_GLOBAL TRUE)
    add_dependencies(${target} trireme_libraries)
  endif()
endforeach()

# ---- Installing. Every path is relative to its own file, since --prefix comes later. ----

if(WIN32)
  set(shared_dir BINDIR)
else()
  set(shared_dir LIBDIR)
endif()
file(RELATIVE_PATH LIB_TO_SHARED "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_${shared_dir}}/${SHARED}")
file(RELATIVE_PATH LIB_TO_INCLUDE "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}/trireme")
file(RELATIVE_PATH PREFIX "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_PREFIX}")
file(RELATIVE_PATH INCLUDEDIR "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
set(LIBDIR "\${pcfiledir}/..")
set(PREFIX "${LIBDIR}/${PREFIX}")
set(INCLUDEDIR "${LIBDIR}/${INCLUDEDIR}")
set(POINTER_SIZE ${CMAKE_SIZEOF_VOID_P})

install(DIRECTORY include/ DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/trireme")
install(PROGRAMS "${lib}/${SHARED}" DESTINATION "${CMAKE_INSTALL_${shared_dir}}")
foreach(name ${IMPORT} ${STATIC} ${FILE})
  install(FILES "${lib}/${name}" DESTINATION "${CMAKE_INSTALL_LIBDIR}")
endforeach()
foreach(name ${SPARE})
  install(CODE "
    get_filename_component(folder \"${CMAKE_INSTALL_LIBDIR}\" ABSOLUTE BASE_DIR \"\${CMAKE_INSTALL_PREFIX}\")
    if(NOT EXISTS \"\$ENV{DESTDIR}\${folder}/${name}\")
      file(INSTALL \"${lib}/${name}\" DESTINATION \"\${folder}\")
    endif()")
endforeach()
foreach(path ${TEMPLATE})
  get_filename_component(name ${path} NAME)
  get_filename_component(folder ${path} DIRECTORY)
  configure_file(packaging/${name}.in package/${name} @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/package/${name}" DESTINATION "${CMAKE_INSTALL_LIBDIR}/${folder}")
endforeach()
