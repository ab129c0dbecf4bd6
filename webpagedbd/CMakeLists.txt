fossick_daemon(webpagedbd pg fingerprint transfer lib::sodium)

# Only the dispatchers name the handlers, and they come later in the link.
target_link_options(webpagedbd PRIVATE
  -Wl,--whole-archive $<TARGET_FILE:webpagedbd_core> -Wl,--no-whole-archive)
