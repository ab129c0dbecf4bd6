fossick_daemon(webpagedbd pg extract fingerprint library lib::sodium)
