cmake_minimum_required(VERSION 3.25)
project(CountParticles LANGUAGES CXX)

find_package(Voxwright 0.1 REQUIRED)
add_executable(count_particles main.cpp)
target_link_libraries(count_particles PRIVATE Voxwright::voxwright)
