;; Functions of functions, predicates, and the arithmetic that needs no C++.

(defn constantly "A function that takes any arguments and gives x." [x] (fn ([] x) ([_] x) ([_ & _] x)))

(defn complement
  "A function that gives the opposite truth to f."
  [f]
  (fn ([] (not (f))) ([x] (not (f x))) ([x & more] (not (apply f x more)))))

(defn comp
  "The composition of the functions; the last is applied first."
  ([] identity)
  ([f] f)
  ([f g] (fn ([] (f (g))) ([x] (f (g x))) ([x y] (f (g x y))) ([x y & more] (f (apply g x y more)))))
  ([f g & more] (reduce comp (comp f g) more)))

(defn partial
  "f with its first arguments already given."
  ([f] f)
  ([f a] (fn ([] (f a)) ([x] (f a x)) ([x y] (f a x y)) ([x y & more] (apply f a x y more))))
  ([f a b] (fn ([] (f a b)) ([x] (f a b x)) ([x & more] (apply f a b x more))))
  ([f a b & args] (fn [& more] (apply f a b (concat args more)))))

(defn juxt
  "A function that gives a vector of what each function gives for its arguments."
  ([f g] (fn ([x] [(f x) (g x)]) ([] [(f) (g)]) ([x & more] [(apply f x more) (apply g x more)])))
  ([f] (fn [& args] [(apply f args)]))
  ([f g & more] (fn [& args] (mapv #(apply % args) (list* f g more)))))

(defn fnil
  "f, with defaults that replace nil among its first arguments."
  ([f a] (fn ([x] (f (if (nil? x) a x))) ([x y] (f (if (nil? x) a x) y))
           ([x y & more] (apply f (if (nil? x) a x) y more))))
  ([f a b] (fn [x y & more] (apply f (if (nil? x) a x) (if (nil? y) b y) more)))
  ([f a b c] (fn ([x y] ((fnil f a b) x y)) ([x y z & more] (apply (fnil f a b) x y (if (nil? z) c z) more)))))

(defn every-pred
  "A function that says whether all the predicates hold for all its arguments."
  [p & more]
  (fn [& args] (every? #(every? % args) (cons p more))))

(defn some-fn
  "A function that gives the first true value of any of the predicates for any of its arguments."
  [p & more]
  (fn [& args]
    (reduce (fn [_ [pred x]] (let [found (pred x)] (if found (reduced found) found)))
            nil
            (for [pred (cons p more) x args] [pred x]))))

(defn memoize
  "A version of f that remembers its result for each list of arguments."
  [f]
  (let [known (volatile! {})]
    (fn [& args]
      (if-let [entry (find @known args)]
        (val entry)
        (let [result (apply f args)]
          (vreset! known (assoc @known args result))
          result)))))

(defn trampoline
  "Calls f, and then whatever function it gives, until the result is no function."
  [f & args]
  (loop [result (apply f args)]
    (if (fn? result) (recur (result)) result)))

(defn comparator
  "A comparator from a function that says whether its first argument comes first."
  [before?]
  (fn [x y] (cond (before? x y) -1 (before? y x) 1 :else 0)))

;; The first pair is compared the other way round, as in Clojure. That decides who wins against NaN.
(defn- best-by [better? as-good? k x y more]
  (let [kx (k x) ky (k y)]
    (second (reduce (fn [best z] (let [score (k z)] (if (as-good? score (first best)) [score z] best)))
                    (if (better? kx ky) [kx x] [ky y])
                    more))))

(defn max-key
  "The x for which (k x) is greatest; the last of equals."
  ([k x] x)
  ([k x y & more] (best-by > >= k x y more)))

(defn min-key
  "The x for which (k x) is least; the last of equals."
  ([k x] x)
  ([k x y & more] (best-by < <= k x y more)))

(defn true? "Whether x is the value true." [x] (identical? x true))
(defn false? "Whether x is the value false." [x] (identical? x false))
(defn boolean "false for nil and false, otherwise true." [x] (if x true false))
(defn bytes? "Whether x is an array of bytes." [x] (and (instance? Array x) (every? #(and (int? %) (<= -128 % 127)) x)))
(defn any? "true, for any x." [x] true)
(defn coll? "Whether x is a persistent collection." [x] (instance? IPersistentCollection x))
(defn associative? "Whether x is a map or a vector." [x] (instance? Associative x))
(defn counted? "Whether count takes constant time on x." [x] (instance? Counted x))
(defn indexed? "Whether nth takes constant time on x." [x] (instance? Indexed x))
(defn reversible? "Whether rseq works on x." [x] (instance? Reversible x))
(defn sorted? "Whether x is a sorted map or set." [x] (instance? Sorted x))
(defn ifn? "Whether x can be called: a function, keyword, map, set, vector and so on." [x] (instance? IFn x))

(defn chunked-seq?
  "Whether x is a sequence that is realised in batches."
  [x]
  (or (instance? ChunkedCons x) (instance? LongRange x)))

(defn ident? "Whether x is a keyword or a symbol." [x] (or (keyword? x) (symbol? x)))
(defn simple-ident? "Whether x is a keyword or symbol without a namespace." [x] (and (ident? x) (nil? (namespace x))))
(defn qualified-ident? "Whether x is a keyword or symbol with a namespace." [x] (and (ident? x) (some? (namespace x))))
(defn simple-keyword? "Whether x is a keyword without a namespace." [x] (and (keyword? x) (simple-ident? x)))
(defn qualified-keyword? "Whether x is a keyword with a namespace." [x] (and (keyword? x) (qualified-ident? x)))
(defn simple-symbol? "Whether x is a symbol without a namespace." [x] (and (symbol? x) (simple-ident? x)))
(defn qualified-symbol? "Whether x is a symbol with a namespace." [x] (and (symbol? x) (qualified-ident? x)))
(defn rational? "Whether x is an exact number." [x] (and (number? x) (not (float? x))))
(defn pos-int? "Whether x is a long above zero." [x] (and (int? x) (pos? x)))
(defn neg-int? "Whether x is a long below zero." [x] (and (int? x) (neg? x)))
(defn nat-int? "Whether x is a long that is not negative." [x] (and (int? x) (not (neg? x))))
(defn NaN? "Whether the number is not a number." [x] (not (== x x)))
(defn infinite? "Whether the number is positive or negative infinity." [x] (== (abs (double x)) ##Inf))
(defn uuid? "Whether x is a UUID." [x] (instance? java.util.UUID x))
(defn inst? "Whether x is an instant." [x] (instance? java.util.Date x))
(defn tagged-literal? "Whether x came from tagged-literal." [x] (instance? TaggedLiteral x))

(defn distinct?
  "Whether no two of the arguments are equal."
  [x & more]
  (= (inc (count more)) (count (set (cons x more)))))

(defn inc' "x plus one, as a big integer if need be." [x] (+' x 1))
(defn dec' "x less one, as a big integer if need be." [x] (-' x 1))
(defn num "The number x." [x] (when (some? x) (+ x)))
(defn biginteger "Like bigint, for a number that is printed without N." [x] (without-suffix (bigint x)))
(defn bit-not "Bitwise complement." [x] (bit-xor x -1))
(defn bit-and-not "x without the bits of the others." [x y & more] (reduce #(bit-and %1 (bit-not %2)) x (cons y more)))
(defn bit-set "x with bit n set." [x n] (bit-or x (bit-shift-left 1 n)))
(defn bit-clear "x with bit n cleared." [x n] (bit-and-not x (bit-shift-left 1 n)))
(defn bit-flip "x with bit n inverted." [x n] (bit-xor x (bit-shift-left 1 n)))
(defn bit-test "Whether bit n of x is set." [x n] (not= 0 (bit-and x (bit-shift-left 1 n))))
(defn unchecked-inc "x plus one; longs wrap." [x] (unchecked-add x 1))
(defn unchecked-dec "x less one; longs wrap." [x] (unchecked-subtract x 1))
(defn unchecked-negate "The negation; longs wrap." [x] (unchecked-subtract 0 x))

;; A double beyond the range gives its nearer end, where an integer wraps.
(defn- saturated [x least most]
  (cond (>= x most) most (<= x least) least :else (long x)))

(defn- low-bits [x bits]
  (let [n (cond (float? x) (saturated x -2147483648 2147483647) (integer? x) (unchecked-long x) :else (long x))]
    (bit-shift-right (bit-shift-left n (- 64 bits)) (- 64 bits))))

(defn unchecked-long "x as a long, keeping its low 64 bits." [x]
  (cond (int? x) x
        (integer? x) (long (- (mod (+' x 9223372036854775808N) 18446744073709551616N) 9223372036854775808N))
        (float? x) (saturated x Long/MIN_VALUE Long/MAX_VALUE)
        :else (long x)))

(defn unchecked-int "The low 32 bits of x, with their sign." [x] (low-bits x 32))
(defn unchecked-short "The low 16 bits of x, with their sign." [x] (low-bits x 16))
(defn unchecked-byte "The low 8 bits of x, with their sign." [x] (low-bits x 8))
(defn unchecked-char "The character of the low 16 bits of x." [x] (char (bit-and (long x) 0xFFFF)))
(def unchecked-double "The same as double." double)
(def unchecked-float "The same as float." float)
(defn unchecked-add-int "The sum, wrapped to 32 bits." [x y] (unchecked-int (unchecked-add x y)))
(defn unchecked-subtract-int "The difference, wrapped to 32 bits." [x y] (unchecked-int (unchecked-subtract x y)))
(defn unchecked-multiply-int "The product, wrapped to 32 bits." [x y] (unchecked-int (unchecked-multiply x y)))
(defn unchecked-divide-int "The quotient, wrapped to 32 bits." [x y] (unchecked-int (quot x y)))
(def unchecked-remainder-int "The same as rem." rem)
(defn unchecked-inc-int "x plus one, wrapped to 32 bits." [x] (unchecked-add-int x 1))
(defn unchecked-dec-int "x less one, wrapped to 32 bits." [x] (unchecked-add-int x -1))
(defn unchecked-negate-int "The negation, wrapped to 32 bits." [x] (unchecked-subtract-int 0 x))
(def ^:dynamic *unchecked-math* "Accepted, and has no effect." false)
(def ^:dynamic *warn-on-reflection* "Accepted, and has no effect." false)

(defn rand-int "A random integer from 0 up to n." [n] (long (rand n)))
(defn rand-nth "A random item of coll." [coll] (nth coll (rand-int (count coll))))

(defn shuffle
  "A vector of the items of a list, vector, set or sequence, in random order."
  [coll]
  (cond (nil? coll) (throw (NullPointerException. "Expected a collection, but got nil"))
        (or (map? coll) (not (coll? coll)))
        (throw (ClassCastException. "Expected a list, vector, set or sequence; call seq on it first"))
        :else (vec (sort-by (fn [_] (rand)) coll))))

(defn random-uuid
  "A random UUID of version 4. It is not fit for secrets."
  []
  (parse-uuid (format "%08x-%04x-4%03x-%04x-%012x" (rand-int 0x100000000) (rand-int 0x10000) (rand-int 0x1000)
                      (+ 0x8000 (rand-int 0x4000)) (rand-int 0x1000000000000))))

(defn parse-uuid
  "The UUID that the string spells, or nil."
  [s]
  (when (re-matches #"\p{Xan}{8}(?:-\p{Xan}{4}){3}-\p{Xan}{12}" s)
    (try (read-string (str "#uuid " (pr-str s))) (catch ReaderException _ nil))))

(defn parse-boolean
  "true or false for exactly those strings, otherwise nil."
  [s]
  (if (string? s)
    (get {"true" true "false" false} s)
    (throw (IllegalArgumentException. (str "Expected string, got " (pr-str s))))))

(defn inst-ms "The milliseconds since 1970 of an instant." [inst] (:form (cast java.util.Date inst)))
(defn hash-ordered-coll "The hash of the items in their order." [coll] (hash (vec coll)))
(defn hash-unordered-coll "The hash of the items in any order." [coll] (hash (set coll)))
(defn find-keyword "The keyword with that name." ([name] (keyword name)) ([ns name] (keyword ns name)))

(def ^:dynamic *math-context* "The digits and the rounding that with-precision has set, or nil." nil)

(defmacro with-precision
  "Rounds arithmetic on decimals in body to that many digits: (with-precision 5 :rounding FLOOR body). HALF_UP by
  default."
  [digits & body]
  (let [[mode body] (if (= :rounding (first body)) [(second body) (nnext body)] ['HALF_UP body])]
    `(binding [*math-context* [~digits ~(symbol "RoundingMode" (name mode))]] ~@body)))

;; `exact` is a ratio or an integer, and `scale` the places that it would have had.
(defn- round-to-context [exact scale]
  (let [[digits mode] *math-context*]
    (binding [*math-context* nil]
      (let [size (abs exact)
            whole-digits (if (< 0 size 1)
                           (- (count (take-while #(< % 1) (iterate #(* 10 %) (* 10 size)))))
                           (count (str (bigint size))))
            places (- digits whole-digits)]
        (if (neg? places)
          (let [unit (.pow 10N (- places))] (* (.setScale (/ exact unit) 0 mode) unit))
          (let [rounded (.setScale exact places mode)]
            (if (== rounded exact)
              (first (filter #(== % exact)
                             (map #(round-to-scale exact %) (range (max 0 (min scale places)) (inc places)))))
              rounded)))))))

(defmacro memfn
  "A function that calls the method on its first argument."
  [method & args]
  `(fn [target# ~@args] (. target# ~method ~@args)))
