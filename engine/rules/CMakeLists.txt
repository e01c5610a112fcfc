shardcheck_folder(rules USES spec)

if(TARGET rules_test)
  target_compile_definitions(rules_test PRIVATE RULES_PROSE_PATH="${PROJECT_SOURCE_DIR}/spec/RULES.md")
endif()
