["1.5Gi", "-100m", "12e-3", "+.5E18", "9223372036854775808Ki", "2024-02-29T12:00:00.5+01:00", "10.0.0.0/8", "::ffff:1.2.3.4/120",
 "https://a:b@[::1%25e]:443/p%20q?x#y", "email A <a@example.com>", "duration 1h 2 weeks", "date-time 2024-01-31T12:00:00Z",
 "isbn 978-3-16-148410-0", "creditcard 4111 1111 1111 1111", "rgbcolor rgb(1, 2, 3)", "hostname a.example.com", "mac 00:11:22:33:44:55",
 "uuid 123e4567-e89b-12d3-a456-426614174000", "byte aGk=", "ssn 111-11-1111", "date 2024-01-31", "ipv6 ::1", "uri /a", "hexcolor #fff"]
