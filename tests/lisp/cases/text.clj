[(str nil 1 :a 'b \c 1.0 1/2 1N [nil "s"]) (subs "héllo" 1 3) (name :a/b) (keyword "a" "b") (symbol :a/b) (pr-str "a\"\n" \newline) (print-str ["a" \b])]
;=> ["1:abc1.01/21[nil \"s\"]" "él" "b" :a/b a/b "\"a\\\"\\n\" \\newline" "[a b]"]
[(clojure.string/split "a,b,,c,," #",") (clojure.string/split "a b c" #" " 2) (clojure.string/split "abc" #"") (clojure.string/split "" #",") (clojure.string/split-lines "a\r\nb\n")]
;=> [["a" "b" "" "c"] ["a" "b c"] ["a" "b" "c"] [""] ["a" "b"]]
[(clojure.string/replace "a.b" "." "$") (clojure.string/replace "ab" #"(a)(b)" "$2$1") (clojure.string/replace "ab" #"." clojure.string/upper-case) (clojure.string/replace-first "aa" \a \b) (clojure.string/re-quote-replacement "$1\\")]
;=> ["a$b" "ba" "AB" "ba" "\\$1\\\\"]
[(clojure.string/capitalize "hELLO") (clojure.string/capitalize "") (clojure.string/blank? " \n") (clojure.string/trim-newline "a\r\n") (clojure.string/reverse "abc") (clojure.string/escape "a<" {\< "&lt;"}) (clojure.string/index-of "abab" "b" 2)]
;=> ["Hello" "" true "a" "cba" "a&lt;" 3]
[(re-find #"(\d+)-(x)?" "a12-") (re-matches #"\d" "12") (re-seq #"\w+" "a b") (re-seq #"x" "") (re-find #"(?i)A" "a") (str #"a\d")]
;=> [["12-" "12" nil] nil ("a" "b") nil "a" "a\\d"]
(let [m (re-matcher #"(?<n>\d)" "1 2")] [(re-find m) (.group m "n") (re-find m) (re-groups m) (re-find m)])
;=> [["1" "1"] "1" ["2" "2"] ["2" "2"] nil]
[(format "%,d %.2f %e %5s|%-5s| %x %b %c %%" 1234567 2.675 12345.678 "a" "b" 255 nil \z) (format "%08.3f %s" -3.14159 nil)]
;=> ["1,234,567 2.68 1.234568e+04     a|b    | ff false z %" "-003.142 null"]
[1e7 1e-4 123456.789 (/ 1.0 3) (* 1.0 100) (float 0.1) (double 1/3) (+ 1.5M 1) (/ 1M 4) (rationalize 0.75) (bigint 1e20)]
;=> [1.0E7 1.0E-4 123456.789 0.3333333333333333 100.0 0.1 0.3333333333333333 2.5M 0.25M 3/4 100000000000000000000N]
[(quot -7 2) (rem -7 2) (mod -7 2) (mod 7.5 2) (/ 6 4) (+ 1/2 1/2) (*' 4294967296 4294967296) (inc' 9223372036854775807) (abs -1/2) (max 1 2.0) (int 3.9)]
;=> [-3 -1 1 1.5 3/2 1N 18446744073709551616N 9223372036854775808N 1/2 2.0 3]
(* 4294967296 4294967296)
;=> error
[(bit-not 5) (bit-and-not 7 2) (bit-set 0 3) (bit-clear 15 0) (bit-flip 1 1) (bit-test 4 2) (unsigned-bit-shift-right -1 60) (unchecked-int 4294967295) (unchecked-inc Long/MAX_VALUE) (unchecked-byte 200)]
;=> [-6 5 8 14 3 true 15 -1 -9223372036854775808 -56]
[(Math/round 2.5) (Math/round -2.5) (Math/floor 1.5) (Math/pow 2 10) (Math/abs -3) (Math/sqrt 16) (Math/max 1 2) (Math/floorDiv -7 2) (Math/signum -2.0) (Math/toDegrees Math/PI)]
;=> [3 -2 1.0 1024.0 3 4.0 2 -4 -1.0 180.0]
[(Long/parseLong "-ff" 16) (Long/toBinaryString 5) (Long/toHexString -1) (Integer/toBinaryString -1) (Integer/parseInt "12") Long/MIN_VALUE (Double/parseDouble "1e2") (Double/isNaN ##NaN) (Long/bitCount 7) (Long/valueOf "3")]
;=> [-255 "101" "ffffffffffffffff" "11111111111111111111111111111111" 12 -9223372036854775808 100.0 true 3 3]
[(parse-long "12") (parse-long "1.5") (parse-double "1.5") (parse-boolean "true") (parse-uuid "x") (uuid? (random-uuid)) (NaN? 1.0) (infinite? ##-Inf)]
;=> [12 nil 1.5 true nil true false true]
[(Character/isDigit \1) (Character/digit \f 16) (Character/getNumericValue \7) (Character/toUpperCase \a) (char 97) (int \a) (String/valueOf 1) (.hashCode "hello")]
;=> [true 15 7 \A \a 97 "1" 99162322]
[(.toUpperCase "a") (.substring "hello" 1 3) (.charAt "abc" 1) (vec (.split "a b" " ")) (.trim " a ") (.length "abc") (.equalsIgnoreCase "a" "A") (.lastIndexOf "aba" "a") (vec (.getBytes "é" "UTF-8"))]
;=> ["A" "el" \b ["a" "b"] "a" 3 true 2 [-61 -87]]
(str (doto (StringBuilder. "a") (.append 1) (.append \c) (.reverse)))
;=> "c1a"
[(.setScale 2.345M 2 java.math.RoundingMode/HALF_EVEN) (.setScale 2.341M 2 java.math.RoundingMode/UP) (str (.pow (biginteger 2) 70)) (str (.gcd (biginteger 12) (biginteger 18)))]
;=> [2.34M 2.35M "1180591620717411303424" "6"]
[(binding [*print-length* 2] (pr-str (range))) (binding [*print-level* 1] (pr-str [1 [2]])) (pr-str #inst "2020-01-02T03:04:05Z") (pr-str ''a) (pr-str {:a/b 1})]
;=> ["(0 1 ...)" "[1 #]" "#inst \"2020-01-02T03:04:05.000-00:00\"" "(quote a)" "{:a/b 1}"]
(with-out-str (clojure.pprint/pprint {:a (vec (range 20)) :b {:c "a long string that takes up room" :d "and another one, too"}}))
;=> "{:a [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19],\n :b {:c \"a long string that takes up room\", :d \"and another one, too\"}}\n"
(with-out-str (clojure.pprint/print-table [{:a 1 :bb "xyz"} {:a 100 :bb 2}]))
;=> "\n|  :a | :bb |\n|-----+-----|\n|   1 | xyz |\n| 100 |   2 |\n"
