# The grammar of generated CEL. `$type` is a hole, and `$type{x:int}` one in which `x` is a variable.
# A type's `leaves` end the recursion, as do the fields of `self` that have the type.
bool:
  leaves: ["true", "false"]
  forms: ["($bool && $bool)", "($bool || $bool)", "!($bool)", "($bool ? $bool : $bool)", "($bool == $bool)", "($bool < $bool)",
    "($int < $int)", "($int <= $int)", "($int > $int)", "($int >= $int)", "($int == $int)", "($int != $int)", "($int % 2 == 0)",
    "($int < $double)", "($uint >= $int)", "($uint < $uint)", "($double < $double)", "($double == $double)", "($dyn == $int)",
    "($dyn == $string)", "(type($dyn) == string)", "($dyn > $double)", "($string < $string)", "($string >= $string)",
    "($string == $string)", "$string.contains($string)", "$string.startsWith($string)", "$string.endsWith($string)",
    "$string.matches($regex)", "($bytes < $bytes)", "($int in $ints)", "($string in $strings)", "($string in $map)",
    "($ints == $ints)", "($strings != $strings)", "($map == $map)", "($objects == $objects)", "$ints.isSorted()",
    "$strings.isSorted()", "$ints.all(x, $bool{x:int})", "$ints.exists(x, $bool{x:int})", "$strings.exists_one(s, $bool{s:string})",
    "$map.all(k, $bool{k:string})", "$objects.all(o, $bool{o.name:string})", "$objects.exists(o, has(o.size) && $bool{o.size:int})",
    "$ints.all(i, v, $bool{i:int,v:int})", "$map.exists(k, v, $bool{k:string,v:int})", "$strings.existsOne(i, s, $bool{i:int,s:string})",
    "sets.contains($ints, $ints)", "sets.equivalent($strings, $strings)", "sets.intersects($ints, $ints)",
    "($duration < $duration)", "($timestamp < $timestamp)", "($timestamp == $timestamp)", "$optional.hasValue()",
    "($optional == $optional)", "isQuantity($quantitytext)", "$quantity.isInteger()", "$quantity.isLessThan($quantity)",
    "$quantity.isGreaterThan($quantity)", "($quantity == $quantity)", "isURL($urltext)", "($url == $url)", "isIP($iptext)",
    "ip.isCanonical($iptext)", "$ip.isLoopback()", "$ip.isUnspecified()", "$ip.isGlobalUnicast()", "$ip.isLinkLocalUnicast()",
    "$ip.isLinkLocalMulticast()", "($ip == $ip)", "isCIDR($cidrtext)", "$cidr.containsIP($ip)", "$cidr.containsIP($iptext)",
    "$cidr.containsCIDR($cidr)", "$cidr.containsCIDR($cidrtext)", "($cidr == $cidr.masked())", "$format.validate($string).hasValue()",
    "format.named($string).hasValue()", "isSemver($versiontext)", "isSemver($versiontext, true)", "$semver.isLessThan($semver)",
    "$semver.isGreaterThan($semver)", "($semver == $semver)", "bool($string)"]
int:
  leaves: ["0", "1", "2", "3", "5", "(-1)", "10", "0x10", "9223372036854775807"]
  forms: ["($int + $int)", "($int - $int)", "($int * $int)", "($int / $int)", "($int % $int)", "(-($int))", "($bool ? $int : $int)",
    "size($string)", "$string.size()", "size($ints)", "$strings.size()", "size($map)", "size($bytes)", "size($objects)", "$ints[$int]",
    "$map[$string]", "int($double)", "int($string)", "int($uint)", "int($dyn)", "int($timestamp)", "$ints.sum()", "$ints.min()",
    "$ints.max()", "$ints.indexOf($int)", "$strings.lastIndexOf($string)", "$string.indexOf($string)", "$string.indexOf($string, $int)",
    "$string.lastIndexOf($string)", "$string.lastIndexOf($string, $int)", "$optional.orValue($int)", "$optional.value()",
    "$duration.getHours()", "$duration.getSeconds()", "$duration.getMilliseconds()", "$timestamp.getMonth()", "$timestamp.getDayOfWeek()",
    "$timestamp.getDate()", "$timestamp.getDayOfYear()", "$timestamp.getHours('+02:00')", "$timestamp.getHours('Europe/Paris')",
    "$quantity.asInteger()", "$quantity.compareTo($quantity)", "sign($quantity)", "$ip.family()", "$cidr.prefixLength()",
    "$semver.major()", "$semver.minor()", "$semver.patch()", "$semver.compareTo($semver)", "size($url.getQuery())"]
uint:
  leaves: [0u, 1u, 7u, 18446744073709551615u]
  forms: ["uint($int)", "uint($double)", "($uint + $uint)", "($uint - $uint)", "($uint / $uint)"]
double:
  leaves: ["0.0", "0.5", "2.0", "(-1.5)", "1e19"]
  forms: ["double($int)", "double($string)", "($double + $double)", "($double * $double)", "($double / $double)",
    "$quantity.asApproximateFloat()", "[$double, $double].max()"]
string:
  leaves: ["''", "'a'", "'web'", "'web-2'", "'Web'", "'é'", "' a b '", "'12'", "'1.5'", "'true'", "'a,b'", "'dns1123Label'", "r'\\d'", "'\\u00e9\\n'"]
  forms: ["($string + $string)", "($bool ? $string : $string)", "string($int)", "string($uint)", "string($double)", "string($bool)",
    "string($bytes)", "string($dyn)", "string($duration)", "string($timestamp)", "string($ip)", "string($cidr)", "$strings[$int]",
    "$string.lowerAscii()", "$string.upperAscii()", "$string.trim()", "$string.charAt($int)", "$string.substring($int)",
    "$string.substring($int, $int)", "$string.replace($string, $string)", "$string.replace($string, $string, $int)", "$strings.join()",
    "$strings.join($string)", "$string.find($regex)", "strings.quote($string)", "'%s-%d'.format([$string, $int])",
    "'%.2f %x %s'.format([$double, $int, $ints])", "$strings.min()", "$url.getHost()", "$url.getHostname()", "$url.getScheme()",
    "$url.getPort()", "$url.getEscapedPath()", "$objects[0].name", "$iptext", "$versiontext"]
bytes:
  leaves: ["b''", "b'web'", "b'\\xff'"]
  forms: ["bytes($string)", "($bytes + $bytes)"]
ints:
  leaves: ["[1, 2, 3]", "[3, 1]", "[2, 2]", "[0]"]
  forms: ["[$int, $int]", "($ints + $ints)", "$ints.filter(x, $bool{x:int})", "$ints.map(x, $int{x:int})", "[?$optional, $int]",
    "$strings.map(s, $bool{s:string}, $int{s:string})", "$ints.transformList(i, v, $int{i:int,v:int})", "$ints.sort()", "$ints.distinct()",
    "$ints.reverse()", "$ints.slice($int, $int)", "[$ints, $ints].flatten()", "lists.range(3)", "$ints.sortBy(x, $int{x:int})"]
strings:
  leaves: ["['a', 'web']", "['web', 'a', 'a']", "['']"]
  forms: ["[$string, $string]", "($strings + $strings)", "$string.split($string)", "$string.split($string, $int)", "$string.findAll($regex)",
    "$string.findAll($regex, $int)", "$objects.map(o, o.name)", "$strings.filter(s, $bool{s:string})", "$strings.sort()"]
map:
  leaves: ["{'a': 1, 'web': 2}", "{'web': 0}"]
  forms: ["{'a': $int, 'b': $int}", "{$string: $int}", "{?'a': $optional}", "$map.transformMap(k, v, $int{k:string,v:int})",
    "$strings.transformMapEntry(i, s, {s: i})"]
objects:
  leaves: ["[{'name': 'a'}]"]
  forms: ["($objects + $objects)", "$objects.filter(o, $bool{o.name:string})"]
dyn:
  leaves: [dyn(1), dyn('a'), dyn(1.0), dyn(null)]
  forms: ["dyn($int)", "dyn($string)", "dyn($uint)", "dyn($ints)"]
optional:
  leaves: [optional.of(1), optional.ofNonZeroValue(0)]
  forms: ["optional.of($int)", "optional.ofNonZeroValue($int)", "$map[?$string]", "$ints[?$int]", "$optional.or($optional)",
    "$optional.optMap(x, $int{x:int})", "$optional.optFlatMap(x, $optional{x:int})", "$ints.first()", "$ints.last()"]
duration:
  leaves: [duration('1s'), duration('1h30m'), duration('-1.5ms')]
  forms: ["($duration + $duration)", "($duration - $duration)", "($timestamp - $timestamp)", "duration($string + 's')"]
timestamp:
  leaves: ["timestamp('2024-01-31T12:00:00Z')", "timestamp('2024-02-29T23:30:00.5-03:00')", timestamp(0)]
  forms: ["($timestamp + $duration)", "($timestamp - $duration)", "timestamp($int)"]
quantity:
  leaves: [quantity('1'), quantity('1.5Gi')]
  forms: ["quantity($quantitytext)", "quantity($quantitytext)", "$quantity.add($quantity)", "$quantity.sub($int)"]
url: {leaves: ["url('https://example.com:80/a%20b?k=v')"], forms: [url($urltext)]}
ip: {leaves: ["ip('10.1.0.9')", "ip('::1')"], forms: [ip($iptext), $cidr.ip()]}
cidr: {leaves: ["cidr('10.0.0.0/8')", "cidr('2001:db8::1/32')"], forms: [cidr($cidrtext), $cidr.masked()]}
semver: {leaves: ["semver('1.2.3')", "semver('1.2.3-rc.1')"], forms: [semver($versiontext), "semver($versiontext, true)"]}
format:
  leaves: [format.dns1123Label(), format.dns1123Subdomain(), format.dns1035Label(), format.qualifiedName(), format.dns1123LabelPrefix(),
    format.dns1123SubdomainPrefix(), format.dns1035LabelPrefix(), format.labelValue(), format.uri(), format.uuid(), format.byte(),
    format.date(), format.datetime()]
regex: {leaves: ["'^[a-z]+$'", "'[0-9]'", "'(?i)WEB'", "'\\\\pL{2}'", "'e|'", "'^$'", "'\\\\bw'"]}
quantitytext: {leaves: ["'500m'", "'1e3'", "'-1Ki'", "'9999999999999999999'", "'1K'"]}
urltext: {leaves: ["'/path'", "'https://[::1]:443/'", "'example.com'"]}
iptext: {leaves: ["'192.0.2.5'", "'2001:DB8::9'", "'fe80::1'", "'::ffff:1.2.3.4'"]}
cidrtext: {leaves: ["'10.1.0.1/24'", "'::/0'", "'10.1.0.0'"]}
versiontext: {leaves: ["'1.0.0'", "'v1.2'", "'1.2.3-alpha+1'", "'01.2.3'"]}
