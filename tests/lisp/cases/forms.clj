(let [[a [b] & more :as all] [1 [2] 3 4]] [a b more all])
;=> [1 2 (3 4) [1 [2] 3 4]]
(let [{:keys [a b] :or {b 5} :as m {c :c} :d} {:a 1 :d {:c 3}}] [a b c m])
;=> [1 5 3 {:a 1, :d {:c 3}}]
(let [{:strs [x] :syms [y] :n/keys [z]} {"x" 1 'y 2 :n/z 3}] [x y z])
;=> [1 2 3]
((fn [& {:keys [a b]}] [a b]) :a 1 {:b 2})
;=> [1 2]
(loop [[x & xs] [1 2 3] acc 0] (if x (recur xs (+ acc x)) acc))
;=> 6
(loop [a 1 b 2 n 3] (if (zero? n) [a b] (recur b a (dec n))))
;=> [2 1]
(loop [i 0 j 10 fs []] (if (< i 3) (recur (inc i) (- j i) (conj fs (fn [] [i j]))) (map #(%) fs)))
;=> ([0 10] [1 10] [2 9])
(loop [i 0 s 0] (if (< i 4) (recur (inc i) (+ s i)) s))
;=> 6
(loop [x 1 y 2] (if (> x 50) [x y] (recur (+ y (* x 2) x) (- x y))))
;=> [152 40]
(loop [x [1] n 0] (if (< n 2) (recur [(count x) x] (inc n)) x))
;=> [2 [1 [1]]]
(letfn [(e? [n] (if (zero? n) true (o? (dec n)))) (o? [n] (if (zero? n) false (e? (dec n))))] [(e? 10) (o? 7)])
;=> [true true]
(for [x (range 5) :while (< x 4) :let [y (* x x)] z [:a :b] :when (odd? x)] [y z])
;=> ([1 :a] [1 :b] [9 :a] [9 :b])
(for [x [1 2 3] y [1 2 3] :while (< y x)] [x y])
;=> ([2 1] [3 1] [3 2])
(with-out-str (doseq [x [1 2 3] :when (odd? x) y [:a :b]] (print x y "")))
;=> "1 :a 1 :b 3 :a 3 :b "
(with-out-str (dotimes [i 3] (pr i)))
;=> "012"
[(case 'a a 1 2) (case [1 2] [1 2] :v :no) (case 3 (1 2) :low :high) (case \a \a 1) (case nil nil 0)]
;=> [1 :v :high 1 0]
(case 1 2 3)
;=> error
(case 1 1 2 1 3)
;=> error
[(cond-> 1 true inc false (* 5) (= 1 1) (* 3)) (cond->> [1 2] true (map inc)) (some-> {:a 1} :b inc) (some->> 1 (+ 1))]
;=> [6 (2 3) nil 2]
(as-> 1 x (inc x) [x x] (map inc x))
;=> (3 3)
(macroexpand '(-> a (b 1) c))
;=> (c (b a 1))
(macroexpand-1 '(when a b c))
;=> (if a (do b c))
(macroexpand-1 '(->> a (b 1) c))
;=> (c (b 1 a))
(macroexpand '(cond a b c d))
;=> (if a b (clojure.core/cond c d))
(macroexpand-1 '(if-not a b c))
;=> (if (clojure.core/not a) b c)
(macroexpand-1 '(when-not a b))
;=> (if a nil (do b))
[(if-some [x false] [x] :none) (when-some [x nil] 1) (when-first [x [7]] x) (if-let [[a] nil] a :no)]
;=> [[false] nil 7 :no]
(do (defmacro unless [c & body] `(if ~c nil (do ~@body))) (macroexpand-1 '(unless a b)))
;=> (if a nil (do b))
`(map ~@[1 2] x ~'y String .foo Foo. if)
;=> (clojure.core/map 1 2 user/x y java.lang.String .foo Foo. if)
(let [x 1] `[a ~x {:k ~x} #{~x}])
;=> [user/a 1 {:k 1} #{1}]
(do (defonce once 1) (defonce once 2) once)
;=> 1
(do (def ^:dynamic *d* 1) (defn d [] *d*) [(binding [*d* 2] (set! *d* 3) (d)) (d)])
;=> [3 1]
(do (defn r [] 1) [(with-redefs [r (constantly 2)] (r)) (r)])
;=> [2 1]
(binding [inc dec] 1)
;=> error
(do (defn doc1 "Hi" {:added 1} [x] x) (select-keys (meta #'doc1) [:doc :added :arglists :name]))
;=> {:doc "Hi", :added 1, :arglists ([x]), :name doc1}
(let [log (atom [])] (try (try (throw (ex-info "a" {:b 1})) (finally (swap! log conj :f))) (catch Exception e (conj @log (ex-data e)))))
;=> [:f {:b 1}]
(try (/ 1 0) (catch IllegalStateException _ :no) (catch ArithmeticException e (.getMessage e)))
;=> "Divide by zero"
(try (assert (= 1 2) "why") (catch AssertionError e (ex-message e)))
;=> "Assert failed: why\n(= 1 2)"
(try (throw (ex-info "a" {} (Exception. "b"))) (catch clojure.lang.ExceptionInfo e (.getMessage (.getCause e))))
;=> "b"
(try (Long/parseLong "x") (catch NumberFormatException e (ex-message e)))
;=> "For input string: \"x\""
(try ((fn f [n] (inc (f n))) 1) (catch StackOverflowError _ :deep))
;=> :deep
(str (ex-info "boom" {:a 1}))
;=> "clojure.lang.ExceptionInfo: boom {:a 1}"
(:cause (Throwable->map (ex-info "a" {} (Exception. "b"))))
;=> "b"
(trampoline (fn f [n] (if (pos? n) #(f (dec n)) :done)) 100000)
;=> :done
(do (ns a.b-c) (defrecord P [x]) (in-ns 'user) (import 'a.b_c.P) [(a.b-c/->P 1) (instance? a.b_c.P (P. 2))])
;=> [#a.b_c.P{:x 1} true]
(do (require '[clojure.string :as s :refer [join]] '[clojure [set :as st]]) [(s/upper-case (join [1 "a"])) (st/union #{1})])
;=> ["1A" #{1}]
(eval (list + 1 2))
;=> 3
(read-string "#:a{:b 1 :_/c 2}")
;=> {:a/b 1, :c 2}
[1N 1.5M 0x1F 017 2r101 1e3 -3/6 \space \u0041 "a\tb" ##Inf]
;=> [1N 1.5M 31 15 5 1000.0 -1/2 \space \A "a\tb" ##Inf]
