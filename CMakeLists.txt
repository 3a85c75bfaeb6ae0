cmake_minimum_required(VERSION 3.16)
project(motion_synth_ros)

set(message_packages builtin_interfaces geometry_msgs nav_msgs std_msgs)
foreach(package ament_cmake ament_cmake_python rosidl_default_generators ${message_packages})
  find_package(${package} REQUIRED)
endforeach()

file(GLOB interfaces CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} msg/*.msg srv/*.srv action/*.action)
rosidl_generate_interfaces(${PROJECT_NAME} ${interfaces} DEPENDENCIES ${message_packages})

# CMake refuses to export an include folder that lies in the source tree, as the NumPy of ./run does.
set(bindings ${PROJECT_NAME}__rosidl_generator_py)
get_target_property(includes ${bindings} INTERFACE_INCLUDE_DIRECTORIES)
if(includes)
  set_target_properties(${bindings} PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "$<BUILD_INTERFACE:${includes}>")
endif()

# ament_python_install_package clashes with the generated package of the same name, so the sources
# are laid over it.
ament_get_python_install_dir(python_dir)
install(DIRECTORY ${PROJECT_NAME}/ DESTINATION ${python_dir}/${PROJECT_NAME} PATTERN __pycache__ EXCLUDE)
install(DIRECTORY examples launch resource DESTINATION share/${PROJECT_NAME}
  PATTERN __pycache__ EXCLUDE PATTERN *.in EXCLUDE)

function(install_program name module destination)
  configure_file(resource/program.py.in programs/${name} @ONLY)
  install(PROGRAMS ${PROJECT_BINARY_DIR}/programs/${name} DESTINATION ${destination})
endfunction()
foreach(node synthesizer player occupancy outputs)
  install_program(${node} ros.${node}_node lib/${PROJECT_NAME})
endforeach()
install_program(demo ros.demo lib/${PROJECT_NAME})
install_program(launcher ros.launcher lib/${PROJECT_NAME})
install_program(motion-synth cli bin)

ament_export_dependencies(rosidl_default_runtime)
ament_package()
