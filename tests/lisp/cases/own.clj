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
