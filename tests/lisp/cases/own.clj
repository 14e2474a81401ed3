(json/read-str "{\"a\": [1, 2.5, null]}" :key-fn keyword)
;=> {:a [1 2.5 nil]}
(do (require '[cheshire.core :as cheshire]) [(cheshire/generate-string {:a #{"é"}}) (cheshire/parse-string "{\"b\": true}" true)])
;=> ["{\"a\":[\"é\"]}" {:b true}]
(json/write-str inc)
;=> error
(apropos "partition-")
;=> [clojure.core/partition-all clojure.core/partition-by]
(apropos #"^push$")
;=> [git/push]
[(doc inc) (:macro (doc "when")) (:special-form (doc 'if)) (doc no-such-name)]
;=> [{:name clojure.core/inc, :arglists ([x]), :doc "x plus one."} true true nil]
(do (defn area "Of a box." [w h] (* w h)) [(doc area) (apropos "area")])
;=> [{:name user/area, :arglists ([w h]), :doc "Of a box."} [user/area]]
(do (deftest t (testing "sums" (is (= 2 (+ 1 1))) (are [a b] (= a b) 1 1 1 2)) (is (thrown? Exception (/ 1 0)))) (run-tests))
;=> {:test 1, :pass 3, :fail 1, :error 0, :type :summary, :failures [{:type :fail, :test user/t, :line 1, :context "sums", :expected "(= 1 2)", :actual "(not (= 1 2))"}]}
(do (def seen (atom [])) (use-fixtures :each #(do (swap! seen conj :before) (%))) (deftest t (throw (Exception.))) [(:error (run-tests)) @seen])
;=> [1 [:before]]
[(count "😀") (str/upper-case "a") (send (agent 1) inc) (take 1 (pmap inc [1]))]
;=> [1 "A" #object[clojure.lang.Atom 2] (2)]
(java.io.File. "x")
;=> error
(require 'clojure.java.shell)
;=> error
[(String. (.getBytes "é😀" "UTF-8") "UTF-8") (String. (char-array "é"))]
;=> ["é😀" "é"]
(let [a (int-array [3 1 2]) b (long-array 2)] (java.util.Arrays/sort a) (Arrays/fill b 7) [(Arrays/toString a) (vec b) (Arrays/equals a b)])
;=> ["[1, 2, 3]" [7 7] false]
(let [draw (let [s (atom 7)] (fn [n] (mod (quot (swap! s #(mod (+ 12345 (* % 1103515245)) 2147483648)) 65536) n))) ks (vec (concat (range 12) (map str (range 12)) (map vector (range 6)))) change (fn [[m pairs]] (let [k (ks (draw 30)) v (draw 9) others (doall (remove #(= k (first %)) pairs)) with #(cons [k %] others)] (case (draw 16) 0 [(dissoc m k) others] 1 [(assoc m k [v]) (with [v])] 2 [(into m [[k v]]) (with v)] 3 [(with-meta m {:v v}) pairs] 4 [(persistent! (assoc! (transient m) k v)) (with v)] [(assoc m k v) (with v)]))) start [(zipmap ks (repeat 0)) (map #(vector % 0) ks)] all (reduce (fn [all _] (conj all (change (if (zero? (draw 8)) (all (draw (count all))) (peek all))))) [start] (range 200))] (every? (fn [i] (let [[m pairs] (all (mod (* i 37) 201))] (and (= (count m) (count pairs)) (every? (fn [[k v]] (= v (m k))) pairs)))) (range 201)))
;=> true
(let [all (reductions #(update %1 (mod %2 10) inc) (zipmap (range 10) (repeat 0)) (range 60)) all (vec all)] (= (map #(reduce + (vals %)) all) (range 61)))
;=> true
(let [a (assoc (zipmap (range 40) (repeat 0)) 1 1) s (map val a) b (with-meta a {}) c (assoc (assoc a 1 2) 1 3)] [(reduce + s) (b 1) (a 1) (c 1) (= (keys a) (keys c)) (identical? c (assoc c 1 3))])
;=> [1 1 1 3 true true]
(let [ks (concat (map #(* 1024 %) (range 20)) (map str (range 20)) [:a -1]) m (zipmap ks (range)) reads #(doall (for [_ (range 8) k ks] (% k))) before (reads m) n (assoc (assoc m :a 50) :a 51)] [(= before (reads m)) (m :a) (n :a) (m 1024N) (m 1) (m "x") (m 0.0) (find m "3") (contains? m :b)])
;=> [true 40 51 1 nil nil nil ["3" 23] false]
(let [t (reduce #(assoc! %1 %2 0) (transient {}) (range 20))] (dotimes [_ 400] (get t 3)) (get (assoc! t 3 1) 3))
;=> 1
(let [m (assoc (zipmap (range 20) (range)) [1] :v nil :n)] (dotimes [_ 400] (m 3)) [(m 3) (m [1]) (m nil) (m 99)])
;=> [3 :v :n nil]
