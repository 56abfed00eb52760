cmake_minimum_required(VERSION 3.25)
project(check LANGUAGES CXX)

find_package(clworkbench 0.1 REQUIRED)
add_executable(check main.cpp)
target_link_libraries(check PRIVATE clworkbench::clworkbench)
