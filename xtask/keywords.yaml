# The formats and patterns of generated schemas, each with strings that should pass and strings near them.
format:
  bsonobjectid: {good: [507f1f77bcf86cd799439011], bad: [507f1f77bcf86cd79943901, 507F1F77BCF86CD79943901G]}
  uri: {good: ["https://example.com/a", /a], bad: [example.com, "a b:c", "https://a b/", "*"]}
  email: {good: [ada@example.com], bad: ["Ada <ada@example.com>", ada@, a b@example.com, ada@local]}
  hostname: {good: [example.com, web], bad: [-web, web., a_b.com, é.com, 1.2.3.4, a.b]}
  ipv4: {good: [192.0.2.5], bad: [010.0.0.1, "::ffff:1.2.3.4", "::1", 256.0.0.1]}
  ipv6: {good: ["2001:db8::1"], bad: [1.2.3.4, "::ffff:1.2.3.4", "fe80::1%a", "00001::"]}
  cidr: {good: [10.0.0.0/8], bad: [10.0.0.1/8, 010.0.0.0/8, 10.0.0.0/33, "::/0"]}
  mac: {good: ["02:00:00:00:00:01"], bad: [02-00-00-00-00-01, 0200.0000.0001, "02:00:00", "020000000001"]}
  uuid: {good: [6f1c7f0e-1111-4222-8333-444455556666], bad: [6F1C7F0E111142228333444455556666, 6f1c7f0e]}
  uuid4: {good: [6f1c7f0e-1111-4222-8333-444455556666], bad: [6f1c7f0e-1111-3222-8333-444455556666, 6f1c7f0e-1111-4222-c333-444455556666]}
  isbn: {good: ["0321751043", 978-0321751041], bad: ["0321751044", 978 0321751041]}
  creditcard: {good: ["4111111111111111"], bad: [4111-1111-1111-1111, "4111111111111112"]}
  ssn: {good: [111-22-3333], bad: ["111223333", 111 22 3333]}
  hexcolor: {good: ["#fff", a0b1c2], bad: ["#ffff", "#ggg"]}
  rgbcolor: {good: ["rgb(0,10,255)"], bad: ["rgb( 1, 2, 3 )", "rgb(0,0,256)"]}
  byte: {good: [aGVsbG8=], bad: ["", aGVsbG8, a-_b]}
  password: {good: [web], bad: [""]}
  date: {good: ["2024-01-31"], bad: ["2024-02-30", 2024-1-31, "2024-01-31T12:00:00Z"]}
  duration: {good: [1s, 1h30m], bad: [1d, 2 weeks, "1", -1s, 1.5h, P1D, "0"]}
  date-time: {good: ["2024-01-31T12:00:00Z", "2023-06-01T00:00:00.5+02:00"], bad: ["2024-01-31t12:00:00z", "2024-01-31T12:00:00", "2024-01-31T24:00:00Z", "2024-01-31"]}
  k8s-short-name: {good: [web-2], bad: [Web, a.b, -web]}
  k8s-long-name: {good: [a.b], bad: [a..b, Web]}
  unheard-of: {good: [web], bad: [""]}
pattern:
  "^[a-z]+$": {good: [a, web], bad: [web-2, "web\n", é]}
  "^[a-z0-9]([-a-z0-9]*[a-z0-9])?$": {good: [web-2, a], bad: [web-, Web]}
  '\d': {good: [web-2], bad: [web, ٣]}
  '^\pL+$': {good: [é, web], bad: [web-2]}
  '(?i)^WEB\b': {good: [web, web-2], bad: [web_2, webé]}
  '^[[:alpha:]\-]{1,5}$': {good: [a-b], bad: [abcdef, é]}
  '^\S*$': {good: [web, ""], bad: [a b, "a\u00a0b", "a\vb"]}
