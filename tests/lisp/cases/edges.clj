[(/ 1 0.0) (/ 0.0 0.0) (- 0.0) (* -1 0.0) (Math/sqrt -1) (str ##Inf) (== 1 1N 1.0)]
;=> [##Inf ##NaN -0.0 -0.0 ##NaN "Infinity" true]
(/ 1.0 0)
;=> ##Inf
(mod 1 0)
;=> error
(quot 1.5 0)
;=> error
[(int 1e9) (long 1.9) (char 65) (double 10) (bigdec 1.5) (bigdec 3) (biginteger 5) (num 1) (float 1/3) (short 3)]
;=> [1000000000 1 \A 10.0 1.5M 3M 5 1 0.33333334 3]
(int 3000000000)
;=> error
[(+ 1N 1) (* 2N 3) (/ 4N 2) (/ 4 2N) (- 1/2 1/2) (inc 1/2) (quot 7N 2) (numerator 2/4) (* 1/2 4) (+ 0.1 0.2) (+ 1M 1/2) (* 1.10M 2.0M)]
;=> [2N 6N 2N 2N 0N 3/2 3N 1 2N 0.30000000000000004 1.5M 2.200M]
(with-precision 5 (/ 1M 3))
;=> 0.33333M
(with-precision 2 :rounding FLOOR (* 1.99M 1M))
;=> 1.9M
[(reduce * (range 1N 25)) (apply *' (range 1 25)) (- Long/MIN_VALUE 0) (-' Long/MIN_VALUE 1)]
;=> [620448401733239439360000N 620448401733239439360000N -9223372036854775808 -9223372036854775809N]
(- Long/MIN_VALUE)
;=> error
(try (inc Long/MAX_VALUE) (catch ArithmeticException e (ex-message e)))
;=> "long overflow"
(try (nth [1 2] 5) (catch IndexOutOfBoundsException e :oob))
;=> :oob
(try (+ 1 nil) (catch NullPointerException e :npe))
;=> :npe
(try (+ 1 "a") (catch ClassCastException e :cce))
;=> :cce
(try ((fn [x] x)) (catch clojure.lang.ArityException e :arity))
;=> :arity
(try (Integer/parseInt "abc") (catch Exception e [(class e) (.getMessage e)]))
;=> [java.lang.NumberFormatException "For input string: \"abc\""]
(try (throw (RuntimeException. "x")) (catch Exception e (str e)))
;=> "java.lang.RuntimeException: x"
(try (throw (Error. "x")) (catch Exception e :e) (catch Throwable t :t))
;=> :t
(try (assert false) (catch Throwable t (ex-message t)))
;=> "Assert failed: false"
(try ((fn [x] {:pre [(pos? x)]} x) -1) (catch AssertionError e (ex-message e)))
;=> "Assert failed: (pos? x)"
(try (doall (map #(/ 1 %) [0])) (catch ArithmeticException e (ex-message e)))
;=> "Divide by zero"
(ex-data (ex-info "a" nil))
;=> error
(let [e (ex-info "a" {:b 1})] [(instance? RuntimeException e) (type e) (ex-cause e) (ex-message 1)])
;=> [true clojure.lang.ExceptionInfo nil nil]
(try (subs "abc" 2 1) (catch StringIndexOutOfBoundsException e :s))
;=> :s
(try (case 5 1 2) (catch IllegalArgumentException e (ex-message e)))
;=> "No matching clause: 5"
(try (condp = 5 1 2) (catch IllegalArgumentException e (ex-message e)))
;=> "No matching clause: 5"
(try (assoc [1] 5 1) (catch IndexOutOfBoundsException e :i))
;=> :i
(try (seq 5) (catch IllegalArgumentException e (ex-message e)))
;=> "Don't know how to create ISeq from: java.lang.Long"
(try (pop []) (catch IllegalStateException e (ex-message e)))
;=> "Can't pop empty vector"
[(:a nil) (:a 1) ({:a 1} :b 2) (#{1} 2) ([1 2] 1) ('a {'a 1}) (get "abc" 1) (get #{1} 1) (get [1] -1) (get nil 1 2) (contains? "abc" 1)]
;=> [nil nil 2 nil 2 1 \b 1 nil 2 true]
(contains? '(1) 0)
;=> error
(let [[a b] "xy" [c] nil {d 0} [9] [e & f] {:a 1}] [a b c d e f])
;=> [\x \y nil 9 [:a 1] nil]
(let [[a] #{1}] a)
;=> error
(let [{:keys [a/b :c] ::keys [d]} {:a/b 1 :c 2 ::d 3}] [b c d])
;=> [1 2 3]
(let [{a :a :or {a 1}} {:a nil} {[x y] :p} {:p [1 2]} {:keys [z]} '(:z 5)] [a x y z])
;=> [nil 1 2 5]
((fn [& {:keys [a] :or {a 2} :as o}] [a o]))
;=> [2 nil]
((fn [a & [b c]] [a b c]) 1 2)
;=> [1 2 nil]
((fn f ([] (f 1)) ([x] x) ([x & r] r)) 1 2 3)
;=> (2 3)
(#(vector % %2 %&) 1 2 3)
;=> [1 2 (3)]
(do (defn vv [& xs] (if (> (count xs) 1) (recur (rest xs)) xs)) (vv 1 2 3))
;=> (3)
(loop [] (+ 1 (recur)))
;=> error
(loop [i 0] (try (recur 1)))
;=> error
[(into {} [[1 2]]) (into [] {1 2}) (into #{} "aa") (into nil [1]) (into '(1) [2]) (into {} {:a 1}) (into (sorted-map) {2 1 1 2})]
;=> [{1 2} [[1 2]] #{\a} (1) (2 1) {:a 1} {1 2, 2 1}]
(into {} ['(1 2)])
;=> error
(into {} (map (fn [i] [i i]) (range 8)))
;=> {0 0, 1 1, 2 2, 3 3, 4 4, 5 5, 6 6, 7 7}
[(apply hash-map [:a 1]) (apply array-map (range 20)) (assoc (array-map) :b 1 :a 2) (zipmap (range 8) (range 8))]
;=> [{:a 1} {0 1, 2 3, 4 5, 6 7, 8 9, 10 11, 12 13, 14 15, 16 17, 18 19} {:b 1, :a 2} {0 0, 1 1, 2 2, 3 3, 4 4, 5 5, 6 6, 7 7}]
{:a 1 :b 2 :c 3 :d 4 :e 5 :f 6 :g 7 :h 8}
;=> {:a 1, :b 2, :c 3, :d 4, :e 5, :f 6, :g 7, :h 8}
[(vec nil) (vec {:a 1}) (set nil) (seq "") (seq {}) (empty "a") (empty '(1)) (peek '(1 2)) (pop '(1 2)) (peek []) (last nil) (second #{})]
;=> [[] [[:a 1]] #{} nil nil nil () 1 (2) nil nil nil]
[(vector? (first {:a 1})) (key (first {:a 1})) (conj (first {:a 1}) 3) (map-entry? [1 2]) (vector? (subvec [1 2] 1)) (seq? (keys {:a 1})) (list? (rest '(1 2))) (list? (reverse [1]))]
;=> [true :a [:a 1 3] false true true true true]
[(sort ["b" "A" "a"]) (sort [\b \a]) (sort-by (juxt :a :b) [{:a 1 :b 2} {:a 1 :b 1}]) (sort compare [2 1.5 1/2]) (sort #(compare %2 %1) [1 2]) (sort [true false]) (sort-by val > {:a 1 :b 2}) (sort nil)]
;=> [("A" "a" "b") (\a \b) ({:a 1, :b 1} {:a 1, :b 2}) (1/2 1.5 2) (2 1) (false true) ([:b 2] [:a 1]) ()]
(sort [1 "a"])
;=> error
[(partition 3 1 [1 2]) (partition 2 2 nil [1 2 3]) (partition-all 2 1 [1 2 3]) (split-at 1 [1 2]) (drop-last 5 [1]) (take 2.5 (range)) (drop -1 [1]) (interleave [] [1]) (distinct nil) (mapcat reverse [[1 2] [3]])]
;=> [() ((1 2) (3)) ((1 2) (2 3) (3)) [(1) (2)] () (0 1 2) (1) () () (2 1 3)]
(take 3 (apply concat (map list (range))))
;=> (0 1 2)
(take 3 (mapcat list (range)))
;=> (0 1 2)
(take 2 (partition 2 (range)))
;=> ((0 1) (2 3))
(take 2 (partition-by #(quot % 2) (range)))
;=> ((0 1) (2 3))
(take 3 (flatten (repeat [1 [2]])))
;=> (1 2 1)
(take 3 (for [x (range) y (range x)] [x y]))
;=> ([1 0] [2 0] [2 1])
(take 3 (distinct (range)))
;=> (0 1 2)
(take 3 (interpose :a (range)))
;=> (0 :a 1)
(take 4 (interleave (range) (repeat :a)))
;=> (0 :a 1 :a)
(let [n (atom 0) s (map (fn [x] (swap! n inc) x) (list 1 2 3))] (doall (take 2 s)) @n)
;=> 2
(let [n (atom 0) s (filter (fn [x] (swap! n inc) true) (vec (range 100)))] (first s) @n)
;=> 32
(let [n (atom 0) s (lazy-seq (swap! n inc) [1])] (first s) (first s) @n)
;=> 1
(let [n (atom 0) s (repeatedly #(swap! n inc))] (doall (take 3 s)) @n)
;=> 3
(let [n (atom 0) s (iterate #(do (swap! n inc) (inc %)) 0)] (doall (take 3 s)) @n)
;=> 2
(let [n (atom 0)] (into [] (comp (map (fn [x] (swap! n inc))) (take 2)) (range 100)) @n)
;=> 2
(let [n (atom 0)] (some #(do (swap! n inc) (> % 1)) (range 100)) @n)
;=> 3
[(realized? (iterate inc 0)) (realized? (lazy-seq))]
;=> [true false]
(do (defn sieve [s] (cons (first s) (lazy-seq (sieve (filter #(pos? (mod % (first s))) (rest s)))))) (nth (sieve (iterate inc 2)) 500))
;=> 3581
(transduce (map inc) (fn ([] 0) ([r] (str r)) ([r x] (+ r x))) [1 2])
;=> "5"
(let [xf (fn [rf] (let [p (volatile! 0)] (fn ([] (rf)) ([r] (rf r)) ([r x] (rf r (vswap! p + x))))))] [(into [] xf [1 2 3]) (sequence xf [1 2 3])])
;=> [[1 3 6] (1 3 6)]
(select-keys (meta (def ^{:k 1} mv "d" 1)) [:k :doc :name])
;=> {:k 1, :doc "d", :name mv}
(do (defn- priv []) [(:private (meta #'priv)) (str (:ns (meta #'priv))) (var? #'priv) (#'priv) (str #'priv)])
;=> [true "user" true nil "#'user/priv"]
(with-meta 1 {})
;=> error
(binding [*print-meta* true] (pr-str ^:a [1]))
;=> "^{:a true} [1]"
(binding [*print-readably* false] (pr-str "a"))
;=> "a"
(let [a (atom 0 :meta {:a 1})] (alter-meta! a assoc :b 2) (meta a))
;=> {:a 1, :b 2}
(do (def ^:dynamic *x* 1) [(binding [*x* 2] (map (fn [_] *x*) [1])) (binding [*x* 2] (doall (map (fn [_] *x*) [1]))) ((binding [*x* 3] (bound-fn [] *x*))) (thread-bound? #'*x*) (do (alter-var-root #'*x* inc) *x*)])
;=> [(2) (2) 3 false 2]
(set! *x* 5)
;=> error
(with-local-vars [a 1] (var-set a 2) [@a (var-get a)])
;=> [2 2]
(do (declare undefined-yet) (bound? #'undefined-yet))
;=> false
(with-in-str "a\nb" [(read-line) (read-line) (read-line)])
;=> ["a" "b" nil]
(with-in-str "(1 2) :b" [(read) (read)])
;=> [(1 2) :b]
(line-seq (java.io.BufferedReader. (java.io.StringReader. "a\nb")))
;=> ("a" "b")
(do (defmacro my-or ([] nil) ([x] x) ([x & r] `(let [v# ~x] (if v# v# (my-or ~@r))))) (my-or nil false 3))
;=> 3
(do (defmacro defthing [n] `(def ~(symbol (str n "-x")) ~(keyword n))) (defthing foo) foo-x)
;=> :foo
(do (defmacro form-of [& _] (list 'quote &form)) (form-of 1))
;=> (form-of 1)
(do (defmacro outer [n] `(defmacro ~n [x#] `(list ~x# ~x#))) (outer inner) (inner 1))
;=> (1 1)
(macroexpand-1 '(defn f [x] x))
;=> (def f (clojure.core/fn ([x] x)))
(first (macroexpand-1 '(if-let [a 1] 2 3)))
;=> clojure.core/let
(macroexpand-1 '(doto))
;=> error
(macroexpand-1 '(while a b))
;=> (clojure.core/loop [] (clojure.core/when a b (recur)))
(macroexpand-1 '(declare a))
;=> (do (def a))
(let [when (fn [x] :shadow)] (when 1))
;=> :shadow
(let [if (fn [& _] :f)] (if true 1 2))
;=> 1
[(read-string "'a") (read-string "@a") (read-string "#'a") (read-string "`1") (read-string "~a") (first (read-string "#(+ % 1)")) (read-string "::a") (read-string "1 2") (read-string "\\newline") (read-string "^:a b")]
;=> [(quote a) (clojure.core/deref a) (var a) 1 (clojure.core/unquote a) fn* :user/a 1 \newline b]
(read-string "#{1 1}")
;=> error
(read-string "")
;=> error
(clojure.edn/read-string "#=(+ 1 2)")
;=> error
(clojure.edn/read-string "#inst \"2020-01-01\"")
;=> #inst "2020-01-01T00:00:00.000-00:00"
(clojure.edn/read-string {:default (fn [t v] [t v])} "#foo/bar 1")
;=> [foo/bar 1]
(clojure.edn/read-string "[1/2 1N 1.5M \\a nil :a/b c/d #uuid \"00000000-0000-0000-0000-000000000000\"]")
;=> [1/2 1N 1.5M \a nil :a/b c/d #uuid "00000000-0000-0000-0000-000000000000"]
[(pr-str (keyword "a b")) (pr-str \tab) (pr-str "é\u0001") (pr-str #"a\"b") (pr-str 1e21) (pr-str 100.0) (pr-str 1.0E-5) (pr-str (float 1e10)) (print-str 1N 1.5M \a "b" nil) (prn-str 1 2) (println-str [\a "b"])]
;=> [":a b" "\\tab" "\"é\"" "#\"a\\\"b\"" "1.0E21" "100.0" "1.0E-5" "1.0E10" "1N 1.5M a b nil" "1 2\n" "[a b]\n"]
[(format "%s %s" [1 "a"] {:a nil}) (format "%.0f" 2.5) (format "%10.3s|" "abcdef") (format "%2$s %1$s" 1 2) (format "%o %X %#x" 8 255 255) (format "%d" 1N) (format "%.2f" 1.5M) (format "%n") (format "%c" 65) (format "%5.1f%%" 12.34)]
;=> error
(format "%d" 1.5)
;=> error
(format "%f" 1)
;=> error
(format "%.2f" 1/2)
;=> error
[(clojure.string/join ", " [1 nil "a"]) (clojure.string/join nil) (clojure.string/split "a  b" #" ") (clojure.string/split " a" #"\s+") (clojure.string/split "a1b" #"\d" -1) (clojure.string/split-lines "") (clojure.string/triml " a ") (clojure.string/last-index-of "aba" \a) (clojure.string/includes? "" "") (clojure.string/replace "aaa" "" "-") (clojure.string/upper-case :a)]
;=> ["1, , a" "" ["a" "" "b"] ["" "a"] ["a" "b"] [""] "a " 2 true "-a-a-a-" ":A"]
(clojure.string/split "a b" " ")
;=> error
(clojure.string/upper-case nil)
;=> error
(clojure.string/replace "a1" #"(\w)(\d)" (fn [[_ a b]] (str b a)))
;=> "1a"
[(.contains [1 2] 2) (.size [1]) (.get {:a 1} :a) (.. "a b" toUpperCase (split " ") length) (. "abc" length) (. Math abs -1) (.compareTo "a" "b") (.toString 12) (.intValue 3.7) (.getName String) (map #(.toUpperCase %) ["a"])]
;=> error
(map (memfn toUpperCase) ["a"])
;=> ("A")
[(Math/ceil 1.2) (Math/log Math/E) (Math/exp 0) (Math/cbrt 27) (Math/hypot 3 4) (Math/min 1.0 2.0) (Math/round 1.4) (Math/floorMod -1 5) (Math/abs -1.5) (Math/rint 2.5) (Math/log10 1000) (clojure.math/sqrt 4) (clojure.math/round 1.5) (clojure.math/floor-div 7 2)]
;=> [2.0 1.0 1.0 3.0 5.0 1.0 1 4 1.5 2.0 3.0 2.0 2 3]
[Integer/MAX_VALUE (Long/toString 255 2) (Integer/toString 35 36) (Long/compare 1 2) (Long/signum -5) (Long/reverse 1) (Long/numberOfTrailingZeros 8) (Integer/valueOf "3") (Boolean/parseBoolean "TRUE") (Long. 3) (Double/compare 1.0 2.0) (Long/rotateLeft 1 65) Byte/MAX_VALUE Short/MIN_VALUE]
;=> [2147483647 "11111111" "z" -1 -1 -9223372036854775808 3 3 true 3 -1 2 127 -32768]
(do (defrecord Pt [x y]) [(Pt. 1 2) (str (class (Pt. 1 2))) (assoc (Pt. 1 2) :z 3) (update (Pt. 1 2) :x inc) (merge (Pt. 1 2) {:x 5}) (let [{:keys [x]} (Pt. 1 2)] x) (count (Pt. 1 2)) (seq (Pt. 1 2)) (meta (with-meta (Pt. 1 2) {:a 1})) (read-string "#user.Pt{:x 1 :y 2}") (select-keys (Pt. 1 2) [:x]) (map? (Pt. 1 2)) (get #{(Pt. 1 2)} (Pt. 1 2)) (reduce-kv (fn [a k v] (+ a v)) 0 (Pt. 1 2))])
;=> [#user.Pt{:x 1, :y 2} "class user.Pt" #user.Pt{:x 1, :y 2, :z 3} #user.Pt{:x 2, :y 2} #user.Pt{:x 5, :y 2} 1 2 ([:x 1] [:y 2]) {:a 1} #user.Pt{:x 1, :y 2} {:x 1} true #user.Pt{:x 1, :y 2} 3]
((Pt. 1 2) :x)
;=> error
(do (defprotocol G (g [x] [x y])) (extend-type String G (g ([x] 1) ([x y] 2))) (extend Long G {:g (fn ([x] 3) ([x y] 4))}) (extend-type Pt G (g [p] (:x p))) [(g "a") (g "a" 1) (g 1) (g (Pt. 9 9)) (satisfies? G "a") (satisfies? G nil) (map g [1 "a"])])
;=> [1 2 3 9 true false (3 1)]
(do (defprotocol H (h [x])) (extend-protocol H clojure.lang.Keyword (h [_] :k) java.util.List (h [_] :l) java.util.Map (h [_] :m) clojure.lang.Fn (h [_] :f) Double (h [_] :d) java.lang.Boolean (h [_] :b)) (map h [:a [1] '(1) {} inc 1.0 true]))
;=> (:k :l :l :m :f :d :b)
(do (defprotocol Two (one [x]) (two [x])) (defrecord Half [] Two (one [_] 1)) (try (two (Half.)) (catch AbstractMethodError _ :abstract)))
;=> :abstract
(do (deftype Pair [a b] clojure.lang.Seqable (seq [_] (list a b)) Object (equals [_ o] (= a (.a o))) (hashCode [_] 1) Comparable (compareTo [_ o] (compare a (.a o)))) [(map inc (Pair. 1 2)) (= (Pair. 1 2) (Pair. 1 3)) (map #(.b %) (sort [(Pair. 2 :x) (Pair. 1 :y)]))])
;=> [(2 3) true (:y :x)]
(str (reify Object (toString [_] "r")))
;=> "r"
(sort (reify java.util.Comparator (compare [_ a b] (compare b a))) [1 2 3])
;=> (3 2 1)
(do (defmulti mm (fn [x & _] (type x)) :default ::none) (defmethod mm ::none [& _] :dflt) (defmethod mm Pt named [p & r] r) (defmethod mm clojure.lang.Sequential [_] :seq) [(mm 1) (mm (Pt. 1 2) 3 4) (mm [1]) (some? (get-method mm Pt)) (fn? mm) (ifn? mm)])
;=> [:dflt (3 4) :seq true false true]
(do (derive java.util.Map ::coll) [(isa? (class {}) ::coll) (isa? Long Number) (isa? [Long ::a] [Number ::a]) (ancestors ::nothing)])
;=> [true true true nil]
(do (ns other.ns (:refer-clojure :exclude [map]) (:require [clojure.string :as string])) (def map 1) (defn- hidden [] 2) (in-ns 'user) [other.ns/map (#'other.ns/hidden) (keys (ns-publics 'other.ns)) (ns-name *ns*) (resolve 'nope) (resolve 'inc) (some? (find-ns 'other.ns))])
;=> [1 2 (map) user nil #'clojure.core/inc true]
(other.ns/hidden)
;=> error
(require 'no.such.ns)
;=> error
[(boolean 0) (identical? :a :a) (= [] ()) (= #{} []) (= {} []) (= nil false) (not= 1 1 1) (= 0.0 -0.0) (= ##NaN ##NaN) (zero? 0.0) (compare nil 1) (compare 'a 'b) (compare "ab" "abc") (= \a "a") (= 1.0M 1.00M) (min 1 1.0)]
;=> [true true true false false false false true false true -1 -1 -1 false true 1.0]
[(keyword 1) (keyword nil) (name "a") (namespace 'a) (symbol nil "a") (keyword 'a/b) (str :a/b) (simple-symbol? (gensym)) (int? 1N) (integer? 1N) (nat-int? 0) (rational? 1.5M) (char? \a)]
;=> [nil nil "a" nil a :a/b ":a/b" true false true true true true]
(name nil)
;=> error
(even? 1.0)
;=> error
(do (require '[clojure.test :refer [deftest is run-tests]]) (deftest tt (is (= 1 1)) (is (= 1 2))) (binding [clojure.test/*test-out* (java.io.StringWriter.)] (select-keys (run-tests) [:test :pass :fail :error])))
;=> {:test 1, :pass 1, :fail 1, :error 0}
(with-out-str (is (= 1 1)))
;=> ""
[(is (= 1 1)) (is 5) (is (instance? Long 1)) (class (is (thrown? Exception (/ 1 0))))]
;=> [true 5 true java.lang.ArithmeticException]
(let [a (agent 0)] (send a inc) (await a) @a)
;=> 1
(with-out-str (clojure.pprint/pprint (range 40)))
;=> "(0\n 1\n 2\n 3\n 4\n 5\n 6\n 7\n 8\n 9\n 10\n 11\n 12\n 13\n 14\n 15\n 16\n 17\n 18\n 19\n 20\n 21\n 22\n 23\n 24\n 25\n 26\n 27\n 28\n 29\n 30\n 31\n 32\n 33\n 34\n 35\n 36\n 37\n 38\n 39)\n"
(let [x 5] (cond-> {} (pos? x) (assoc :p x) (> x 9) (assoc :big true)))
;=> {:p 5}
(let [t (transient [1 2])] [(count t) (nth t 1) (get t 0) (t 0) (persistent! (assoc! t 0 :a))])
;=> [2 2 1 1 [:a 2]]
(let [v (vec (range 40)) s (subvec v 30)] [(conj s :x) (assoc s 0 :y) (pop s) (rseq s) (reduce + s) (nth v 30)])
;=> [[30 31 32 33 34 35 36 37 38 39 :x] [:y 31 32 33 34 35 36 37 38 39] [30 31 32 33 34 35 36 37 38] (39 38 37 36 35 34 33 32 31 30) 345 30]
[(update-in {} [] (constantly 1)) (assoc-in [[1]] [0 0] 2) (get-in [[1]] [0 5] :d) (get-in {:a 1} []) (update [1] 0 inc) (merge {:a 1} [:b 2]) (merge-with into {:a [1]} {:a [2]}) (dissoc nil :a) (assoc nil :a 1) (select-keys nil [:a]) (update-vals nil inc)]
;=> [{nil 1} [[2]] :d {:a 1} [2] {:a 1, :b 2} {:a [1 2]} nil {:a 1} {} {}]
[(re-find #"[a-z&&[^a]]" "ab") (re-find #"\p{Alpha}+\p{Punct}" "ab!") (re-find #"\u0041" "A")]
;=> ["b" "ab!" "A"]
