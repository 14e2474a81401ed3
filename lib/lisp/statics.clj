;; Static methods and constants of the Java classes that Clojure programs commonly use.
(ns Math)

(def PI "The ratio of a circle's circumference to its diameter." 3.141592653589793)
(def E "The base of the natural logarithm." 2.718281828459045)
(def abs "The absolute value." clojure.core/abs)
(defn- widest [result x y] (if (or (float? x) (float? y)) (double result) result))
(defn max "The greater number." [x y] (widest (clojure.core/max x y) x y))
(defn min "The lesser number." [x y] (widest (clojure.core/min x y) x y))

(defn signum
  "-1.0, 0.0 or 1.0, as x is below, at or above zero."
  [x]
  (cond (pos? x) 1.0 (neg? x) -1.0 :else (double x)))

(defn toRadians "Degrees as radians." [degrees] (* degrees 0.017453292519943295))
(defn toDegrees "Radians as degrees." [radians] (* radians 57.29577951308232))
(defn floorMod "The modulus, with the sign of y." [x y] (mod (long x) (long y)))
(defn floorDiv "The quotient, rounded down." [x y] (quot (- (long x) (floorMod x y)) (long y)))
(defn addExact "The sum. Throws on overflow." [x y] (+ x y))
(defn subtractExact "The difference. Throws on overflow." [x y] (- x y))
(defn multiplyExact "The product. Throws on overflow." [x y] (* x y))
(defn incrementExact "x plus one. Throws on overflow." [x] (inc x))
(defn decrementExact "x less one. Throws on overflow." [x] (dec x))
(defn negateExact "The negation. Throws on overflow." [x] (- x))
(def toIntExact "x, if it fits in 32 bits." int)
(defn random "A random double from 0 up to 1." [] (rand))

(ns clojure.math)

(def PI "The same as Math/PI." Math/PI)
(def E "The same as Math/E." Math/E)
(def sqrt "The same as Math/sqrt." Math/sqrt)
(def cbrt "The same as Math/cbrt." Math/cbrt)
(def exp "The same as Math/exp." Math/exp)
(def expm1 "The same as Math/expm1." Math/expm1)
(def log "The same as Math/log." Math/log)
(def log10 "The same as Math/log10." Math/log10)
(def log1p "The same as Math/log1p." Math/log1p)
(def sin "The same as Math/sin." Math/sin)
(def cos "The same as Math/cos." Math/cos)
(def tan "The same as Math/tan." Math/tan)
(def asin "The same as Math/asin." Math/asin)
(def acos "The same as Math/acos." Math/acos)
(def atan "The same as Math/atan." Math/atan)
(def atan2 "The same as Math/atan2." Math/atan2)
(def sinh "The same as Math/sinh." Math/sinh)
(def cosh "The same as Math/cosh." Math/cosh)
(def tanh "The same as Math/tanh." Math/tanh)
(def floor "The same as Math/floor." Math/floor)
(def ceil "The same as Math/ceil." Math/ceil)
(def rint "The same as Math/rint." Math/rint)
(def round "The same as Math/round." Math/round)
(def pow "The same as Math/pow." Math/pow)
(def hypot "The same as Math/hypot." Math/hypot)
(def signum "The same as Math/signum." Math/signum)
(def random "The same as Math/random." Math/random)
(def copy-sign "The same as Math/copySign." Math/copySign)
(def to-radians "The same as Math/toRadians." Math/toRadians)
(def to-degrees "The same as Math/toDegrees." Math/toDegrees)
(def floor-div "The same as Math/floorDiv." Math/floorDiv)
(def floor-mod "The same as Math/floorMod." Math/floorMod)
(def add-exact "The same as Math/addExact." Math/addExact)
(def subtract-exact "The same as Math/subtractExact." Math/subtractExact)
(def multiply-exact "The same as Math/multiplyExact." Math/multiplyExact)
(def increment-exact "The same as Math/incrementExact." Math/incrementExact)
(def decrement-exact "The same as Math/decrementExact." Math/decrementExact)
(def negate-exact "The same as Math/negateExact." Math/negateExact)

(ns Long)

(def MAX_VALUE "The greatest long." 9223372036854775807)
(def MIN_VALUE "The least long." -9223372036854775808)
(def TYPE "Stands for longs in make-array." Long)

(defn- not-a-number
  [s]
  (throw (NumberFormatException. (if s (str "For input string: " (pr-str s)) "Cannot parse null string"))))

(defn parseLong
  "The long that the string spells. Throws if it spells none."
  ([s] (parseLong s 10))
  ([s radix] (or (and s (parse-long s radix)) (not-a-number s))))

(defn valueOf "A string or number as a long." [x & radix] (if (number? x) (long x) (apply parseLong x radix)))
(defn toBinaryString "The binary digits of n, read as unsigned." [n] (toUnsignedString n 2))
(defn toOctalString "The octal digits of n, read as unsigned." [n] (toUnsignedString n 8))
(defn toHexString "The hexadecimal digits of n, read as unsigned." [n] (toUnsignedString n 16))
(defn signum "-1, 0 or 1, as n is below, at or above zero." [n] (clojure.core/compare n 0))

(defn highestOneBit
  "n with only its highest one bit."
  [n]
  (if (zero? n) 0 (bit-shift-left 1 (- 63 (numberOfLeadingZeros n)))))

(defn rotateLeft
  "n with its bits turned left."
  [n distance]
  (bit-or (bit-shift-left n distance) (unsigned-bit-shift-right n (- distance))))

(defn rotateRight "n with its bits turned right." [n distance] (rotateLeft n (- distance)))

(defn reverse
  "n with its bits in reverse order."
  [n]
  (reduce #(if (bit-test n %2) (bit-set %1 (- 63 %2)) %1) 0 (range 64)))

(defn lowestOneBit "n with only its lowest one bit." [n] (bit-and n (unchecked-negate n)))
(def compare "-1, 0 or 1, as x is below, at or above y." clojure.core/compare)
(def max "The greater number." clojure.core/max)
(def min "The lesser number." clojure.core/min)
(def sum "The sum, which wraps." unchecked-add)

(ns Integer)

(def MAX_VALUE "The greatest 32-bit integer." 2147483647)
(def MIN_VALUE "The least 32-bit integer." -2147483648)
(def TYPE "Stands for integers in make-array." Long)

(defn parseInt
  "The 32-bit integer that the string spells. Throws if it spells none."
  [s & radix]
  (let [n (apply Long/parseLong s radix)]
    (if (<= MIN_VALUE n MAX_VALUE) n (Long/not-a-number s))))

(defn valueOf "A string or number as an integer." [x & radix] (if (number? x) (int x) (apply parseInt x radix)))
(defn- unsigned [n] (bit-and n 0xFFFFFFFF))
(defn toBinaryString "The binary digits of the low 32 bits." [n] (Long/toBinaryString (unsigned n)))
(defn toOctalString "The octal digits of the low 32 bits." [n] (Long/toOctalString (unsigned n)))
(defn toHexString "The hexadecimal digits of the low 32 bits." [n] (Long/toHexString (unsigned n)))
(defn bitCount "The number of ones among the low 32 bits." [n] (Long/bitCount (unsigned n)))
(def toString "The digits of n, in a radix if one is given." Long/toString)
(def signum "-1, 0 or 1, as n is below, at or above zero." Long/signum)
(def compare "-1, 0 or 1, as x is below, at or above y." clojure.core/compare)
(def max "The greater number." clojure.core/max)
(def min "The lesser number." clojure.core/min)

(ns Short)

(def MAX_VALUE "The greatest 16-bit integer." 32767)
(def MIN_VALUE "The least 16-bit integer." -32768)

(ns Byte)

(def MAX_VALUE "The greatest byte." 127)
(def MIN_VALUE "The least byte." -128)

(ns Double)

(def MAX_VALUE "The greatest finite double." 1.7976931348623157E308)
(def MIN_VALUE "The least double above zero." 4.9E-324)
(def POSITIVE_INFINITY "Infinity." ##Inf)
(def NEGATIVE_INFINITY "Negative infinity." ##-Inf)
(def NaN "Not a number." ##NaN)
(def TYPE "Stands for doubles in make-array." Double)

(defn parseDouble
  "The double that the string spells. Throws if it spells none."
  [s]
  (or (parse-double s) (Long/not-a-number s)))

(defn valueOf "A string or number as a double." [x] (if (number? x) (double x) (parseDouble x)))
(defn toString "The digits of x." [x] (str (double x)))
(def isNaN "Whether x is not a number." NaN?)
(def isInfinite "Whether x is positive or negative infinity." infinite?)
(defn isFinite "Whether x is neither infinite nor NaN." [x] (not (or (NaN? x) (infinite? x))))
(def compare "-1, 0 or 1, as x is below, at or above y." clojure.core/compare)

(ns Float)

(defn parseFloat "The float that the string spells. Throws if it spells none." [s] (float (Double/parseDouble s)))

(ns Boolean)

(def TRUE "true." true)
(def FALSE "false." false)
(def TYPE "Stands for booleans in make-array." Boolean)
(defn parseBoolean "Whether the string is \"true\", in any case." [s] (.equalsIgnoreCase "true" s))
(defn valueOf "A string or boolean as a boolean." [x] (if (boolean? x) x (parseBoolean x)))

(ns Character)

(defn isLetterOrDigit "Whether c is a letter or a digit." [c] (or (isLetter c) (isDigit c)))
(def isAlphabetic "Whether c is a letter." isLetter)
(defn digit "The value of c as a digit in the radix, or -1." [c radix] (or (parse-long (str (char c)) radix) -1))
(defn getNumericValue "The value of a digit or Latin letter, from 0 to 35; otherwise -1." [c] (digit c 36))

(defn forDigit
  "The character for a digit in the radix."
  [n radix]
  (if (< -1 n radix) (first (Long/toString n radix)) \u0000))

(defn toString "c as a string." [c] (str (char c)))
(def valueOf "c as a character." char)

(ns String)

(defn valueOf
  "The text of x; \"null\" for nil."
  [x]
  (cond (nil? x) "null" (instance? Array x) (apply str x) :else (str x)))

(defn join "The strings with separator between them." [separator strings] (str/join separator strings))

(defn format
  "Like clojure.core/format, with the arguments in an array."
  [fmt args]
  (apply clojure.core/format fmt args))

(ns System)

(def out "Standard output, for .println." :standard-output)
(def err "Standard error, for .println." :standard-error)
(defn currentTimeMillis "The milliseconds since 1970." [] (:ok (perform "clock/now" nil)))
(defn nanoTime "Nanoseconds since some fixed moment, for measuring." [] (:ok (perform "clock/nanos" nil)))
(defn lineSeparator "A line break." [] "\n")

(ns BigInteger)

(def ZERO "0, as a big integer." (biginteger 0))
(def ONE "1, as a big integer." (biginteger 1))
(def TWO "2, as a big integer." (biginteger 2))
(def TEN "10, as a big integer." (biginteger 10))
(def valueOf "The number as a big integer." biginteger)

(ns BigDecimal)

(def ZERO "0M." 0M)
(def ONE "1M." 1M)
(def valueOf "The number as an exact decimal." bigdec)

(ns RoundingMode)

(def UP "For .setScale: away from zero." :up)
(def DOWN "For .setScale: towards zero." :down)
(def CEILING "For .setScale: upwards." :ceiling)
(def FLOOR "For .setScale: downwards." :floor)
(def HALF_UP "For .setScale: to the nearest, and halves away from zero." :half-up)
(def HALF_DOWN "For .setScale: to the nearest, and halves towards zero." :half-down)
(def HALF_EVEN "For .setScale: to the nearest, and halves to the even digit." :half-even)

(ns Arrays)

(defn- overwrite [array items] (dorun (map-indexed #(aset array %1 %2) items)))
(defn sort "Sorts an array in place." [array] (overwrite array (vec (clojure.core/sort array))))
(defn fill "Sets every item of an array to x." [array x] (overwrite array (repeat (count array) x)))
(defn equals "Whether two arrays have equal items." [a b] (= (seq a) (seq b)))
(defn toString "The items of an array, as in [1, 2]." [array] (str "[" (str/join ", " array) "]"))

(ns UUID)

(def randomUUID "The same as random-uuid." random-uuid)

(defn fromString
  "The UUID that the string spells. Throws if it spells none."
  [s]
  (or (parse-uuid s) (throw (IllegalArgumentException. (str "Invalid UUID string: " s)))))

(ns Pattern)

(def compile "The same as re-pattern." re-pattern)
(defn quote "A pattern's text that matches exactly s." [s] (str "\\Q" (str/replace s "\\E" "\\E\\\\E\\Q") "\\E"))

(ns PersistentQueue)

(def EMPTY "The empty queue: conj adds at its back, and peek and pop take from its front." (queue nil [] 0))

(ns MapEntry)

(defn create "A map entry." [k v] (map-entry k v))
