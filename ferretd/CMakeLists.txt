fossick_daemon(ferretd feed fingerprint lib::curl lib::ssl)
