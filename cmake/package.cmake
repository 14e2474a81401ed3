# What `cmake --install` installs, and how CPack makes a .deb and a tarball of it.
install(TARGETS warrant)

# The binary writes its own man page and completions, so they cannot fall behind it.
function(warrant_install_output arguments destination)
  cmake_path(GET destination FILENAME name)
  cmake_path(GET destination PARENT_PATH folder)
  # In a folder of their own, since the completions for bash have the name of the binary.
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/generated)
  set(file ${PROJECT_BINARY_DIR}/generated/${name})
  install(CODE "execute_process(COMMAND \"$<TARGET_FILE:warrant>\" ${arguments} OUTPUT_FILE \"${file}\"
    COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES ${file} DESTINATION ${folder})
endfunction()
warrant_install_output("manual" ${CMAKE_INSTALL_MANDIR}/man1/warrant.1)
warrant_install_output("completions fish" ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d/warrant.fish)
warrant_install_output("completions zsh" ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions/_warrant)
warrant_install_output("completions bash" ${CMAKE_INSTALL_DATADIR}/bash-completion/completions/warrant)

install(FILES packaging/warrant.service DESTINATION lib/systemd/system)
install(FILES packaging/warrant.sysusers DESTINATION lib/sysusers.d RENAME warrant.conf)
install(FILES packaging/warrant.toml DESTINATION ${CMAKE_INSTALL_DATADIR}/warrant)
install(FILES README.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC USE_SOURCE_PERMISSIONS PATTERN __pycache__ EXCLUDE)
install(FILES LICENSE TYPE DOC RENAME copyright)
# The binary carries libraries and a table made from WordNet, whose licences must go with it.
execute_process(COMMAND ${PROJECT_SOURCE_DIR}/packaging/notices OUTPUT_FILE ${PROJECT_BINARY_DIR}/generated/NOTICES
  COMMAND_ERROR_IS_FATAL ANY)
install(FILES ${PROJECT_BINARY_DIR}/generated/NOTICES TYPE DOC)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The warrant authors")
set(CPACK_PACKAGE_FILE_NAME warrant-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Warrant checks an agent's claims against your own data, confines its work to one
git worktree, and keeps a signed record of both. It calls no language model.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "git, libzip4 | libzip5 | libzip4t64")
# Each is loaded by the feature that needs it, which otherwise names the package.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "bubblewrap, libcurl3-gnutls | libcurl4, libedit2, libpoppler-glib8, libpq5, libraptor2-0, libxml2, libyaml-0-2, libz3-4")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${PROJECT_SOURCE_DIR}/packaging/postinst ${PROJECT_SOURCE_DIR}/packaging/postrm)
include(CPack)
