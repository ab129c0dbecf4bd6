fossick_daemon(webpagedbd pg page words library lib::sodium)
