# Links the viewer's modules and embeds them in the present layer. Included from src/CMakeLists.txt.
set(viewer ${CMAKE_CURRENT_LIST_DIR})
set(viewer_script ${CMAKE_CURRENT_BINARY_DIR}/viewer.js)
file(GLOB_RECURSE viewer_modules CONFIGURE_DEPENDS ${viewer}/*.js)
add_custom_command(
  OUTPUT ${viewer_script} ${viewer_script}.sha256
  COMMAND ${CMAKE_COMMAND} -DENTRY=${viewer}/main.js -DOUTPUT=${viewer_script} -P ${viewer}/link.cmake
  DEPENDS ${viewer_modules} ${viewer}/link.cmake
  COMMENT "Linking the viewer"
  VERBATIM)
tickscope_embed(tickscope_present embedded/viewer.h kViewerPage=${viewer}/page.html
                kViewerStyle=${viewer}/style.css kViewerScript=${viewer_script}
                kViewerDigest=${viewer_script}.sha256)
