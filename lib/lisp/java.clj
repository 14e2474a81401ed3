;; The Java methods and constructors that Clojure programs commonly call. (.name x) finds -name here,
;; and (Name. x) finds new-Name.
(ns warrant.java)

(defn- new-Object [] (reify* Object {}))

(defn- new-String
  ([] "")
  ([x & charset] (cond (string? x) x (every? int? x) (utf8-text x) :else (str/join x))))

(defn- new-StringBuilder ([] (string-builder)) ([x] (builder-append (string-builder) (if (number? x) "" (str x)))))
(defn- new-StringWriter [] (string-builder))
(defn- new-StringReader [s] (string-reader s))
(defn- new-BufferedReader [reader] reader)
(defn- new-PushbackReader [reader] reader)
(defn- new-Long [x] (Long/valueOf x))
(defn- new-Integer [x] (Integer/valueOf x))
(defn- new-Double [x] (Double/valueOf x))
(defn- new-Boolean [x] (Boolean/valueOf x))
(defn- new-BigInteger [s] (biginteger s))
(defn- new-BigDecimal [x] (bigdec x))
(defn- new-MapEntry [k v] (map-entry k v))
(defn- new-Date ([] (new-Date (System/currentTimeMillis))) ([ms] (tagged-literal 'inst (long ms))))

(defn- -toString ([x] (str x)) ([n radix] (Long/toString n radix)))
(defn- -equals [x y] (= x y))
(defn- -compareTo [x y] (compare x y))
(defn- -getClass [x] (class x))
(defn- -getName [x] (cond (class? x) (pr-str x) (instance? Namespace x) (ns-name x) :else (name x)))
(defn- -getSimpleName [c] (peek (str/split (pr-str (cast Class c)) #"\.")))
(defn- -isInstance [c x] (instance? c x))
(defn- -getNamespace [x] (namespace x))
(defn- -getMessage [e] (ex-message (cast Throwable e)))
(defn- -getLocalizedMessage [e] (-getMessage e))
(defn- -getCause [e] (ex-cause (cast Throwable e)))
(defn- -getData [e] (ex-data (cast Throwable e)))
(defn- -printStackTrace [e] (binding [*out* *err*] (println (str e))))
(defn- -getTime [inst] (inst-ms inst))
(defn- -deref [x] @x)

(defn- -hashCode [x]
  (cond (string? x) (reduce #(unchecked-int (+ (* 31 %1) (int %2))) 0 x)
        (int? x) (unchecked-int (bit-xor x (unsigned-bit-shift-right x 32)))
        :else (hash x)))

(defn- text [s] (str (cast CharSequence s)))
(defn- -length [s] (count (text s)))
(defn- -charAt [s index] (nth (text s) index))
(defn- -codePointAt [s index] (int (-charAt s index)))
(defn- -substring [s & bounds] (apply subs (text s) bounds))
(defn- -subSequence [s start end] (-substring s start end))
(defn- -toUpperCase [s] (str/upper-case (text s)))
(defn- -toLowerCase [s] (str/lower-case (text s)))
(defn- -trim [s] (str/trim s))
(defn- -strip [s] (str/trim s))
(defn- -stripLeading [s] (str/triml s))
(defn- -stripTrailing [s] (str/trimr s))
(defn- -isBlank [s] (str/blank? s))
(defn- -startsWith ([s prefix] (str/starts-with? (text s) prefix)) ([s prefix at] (-startsWith (subs s at) prefix)))
(defn- -endsWith [s suffix] (str/ends-with? (text s) suffix))
(defn- -concat [s more] (str (text s) (text more)))
(defn- -repeat [s n] (str/join (repeat n (text s))))
(defn- -replace [s match replacement] (str/replace (text s) (str match) (str replacement)))
(defn- -replaceAll [s re replacement] (str/replace (text s) (re-pattern re) replacement))
(defn- -replaceFirst [s re replacement] (str/replace-first (text s) (re-pattern re) replacement))
(defn- -matches [s re] (some? (re-matches (re-pattern re) s)))
(defn- -split [s re & limit] (to-array (apply str/split s (re-pattern re) limit)))
(defn- -toCharArray [s] (to-array (text s)))
(defn- -getBytes [s & charset] (utf8-bytes s))
(defn- -equalsIgnoreCase [s other] (and (string? other) (= (-toLowerCase s) (-toLowerCase other))))
(defn- -compareToIgnoreCase [s other] (compare (-toLowerCase s) (-toLowerCase other)))
(defn- -intern [s] s)
(defn- -pattern [re] (str re))
(defn- -matcher [re s] (re-matcher re s))

(defn- -append [writer x]
  (if (keyword? writer) (binding [*out* writer] (print (str x))) (builder-append writer (String/valueOf x)))
  writer)

(defn- -write [writer x] (-append writer (if (int? x) (char x) x)) nil)
(defn- -println [writer & xs] (binding [*out* writer] (apply println xs)))
(defn- -print [writer x] (-write writer (str x)))
(defn- -flush [writer] nil)
(defn- -close [writer] nil)
(defn- -reverse [builder] (builder-append builder (str/reverse (str builder)) true))
(defn- -insert [builder at x] (builder-append builder (str (-substring builder 0 at) x (-substring builder at)) true))

(defn- -deleteCharAt
  [builder at]
  (builder-append builder (str (-substring builder 0 at) (-substring builder (inc at))) true))

(defn- -setLength [builder n] (builder-append builder (-substring builder 0 n) true) nil)

(defn- text? [x] (instance? CharSequence x))
(defn- sought [x] (if (int? x) (char x) x))
(defn- places-of [coll x] (keep-indexed #(when (= x %2) %1) coll))

(defn- -indexOf
  [coll x & from]
  (or (if (text? coll) (apply str/index-of coll (sought x) from) (first (places-of coll x))) -1))

(defn- -lastIndexOf
  [coll x & from]
  (or (if (text? coll) (apply str/last-index-of coll (sought x) from) (last (places-of coll x))) -1))

(defn- -contains
  [coll x]
  (cond (text? coll) (str/includes? coll x) (set? coll) (contains? coll x) :else (<= 0 (-indexOf coll x))))

(defn- -containsAll [coll xs] (every? #(-contains coll %) xs))
(defn- -containsKey [m k] (contains? m k))
(defn- -containsValue [m v] (-contains (vals m) v))
(defn- -isEmpty [coll] (empty? coll))
(defn- -size [coll] (count coll))
(defn- -count [coll] (count coll))
(defn- -get [coll k] (if (sequential? coll) (nth coll k) (get coll k)))
(defn- -getOrDefault [m k default] (get m k default))
(defn- -valAt [m & args] (apply get m args))
(defn- -nth [coll & args] (apply nth coll args))
(defn- -keySet [m] (set (keys m)))
(defn- -values [m] (vals m))
(defn- -getKey [entry] (key entry))
(defn- -getValue [entry] (val entry))
(defn- -subList [coll start end] (subvec (vec coll) start end))
(defn- -toArray [coll] (to-array coll))

(defn- -intValue [n] (unchecked-int n))
(defn- -longValue [n] (unchecked-long n))
(defn- -doubleValue [n] (double n))
(defn- -floatValue [n] (float n))
(defn- -isNaN [n] (NaN? n))
(defn- -isInfinite [n] (infinite? n))
(defn- -toBigInteger [n] (biginteger n))
(defn- -toPlainString [n] (str n))
(defn- -add [x y] (without-suffix (+' x y)))
(defn- -subtract [x y] (without-suffix (-' x y)))
(defn- -multiply [x y] (without-suffix (*' x y)))

(defn- -divide
  ([x y] (if (integer? x) (biginteger (quot x y)) (/ x y)))
  ([x y places mode] (-setScale (/ (rationalize x) (rationalize y)) places mode)))

(defn- -mod [x y] (biginteger (mod x y)))
(defn- -negate [x] (without-suffix (-' x)))
(defn- -abs [x] (without-suffix (abs x)))
(defn- -signum [x] (compare x 0))
(defn- -gcd [x y] (if (zero? y) (biginteger (abs x)) (recur y (rem x y))))

(defn- power [multiply x n]
  (cond (neg? n) (throw (ArithmeticException. "Negative exponent"))
        (zero? n) 1N
        (= n 1) (multiply x 1)
        :else (cond-> (power multiply (multiply x x) (quot n 2)) (odd? n) (multiply x))))

(defn- -pow [x n] (without-suffix (power *' x n)))
(defn- -modPow [x n m] (biginteger (power #(mod (*' %1 %2) m) x n)))

(defn- -setScale
  ([x places] (-setScale x places :unnecessary))
  ([x places mode]
   (let [unit (-pow 10N places)
         scaled (* (rationalize x) unit)
         down (bigint scaled)
         half (compare (abs (- scaled down)) 1/2)
         away? (and (not (== scaled down))
                    (case mode
                      :up true :down false :ceiling (pos? x) :floor (neg? x)
                      :half-up (>= half 0) :half-down (pos? half) :half-even (if (zero? half) (odd? down) (pos? half))
                      (throw (ArithmeticException. "Rounding necessary"))))]
     (round-to-scale (/ (if away? (+ down (-signum x)) down) unit) places))))
