fossick_daemon(webpagedbd pg extract page words library lib::sodium)
