;; Namespaces, and loading them from files.

(def ^:dynamic *ns* "The current namespace." nil)
(def ^:dynamic *file* "The path of the file that is being loaded." "NO_SOURCE_PATH")
(def ^:dynamic *command-line-args* "The arguments after the file of warrant run, or nil." nil)
(def ^:dynamic *1 "The last result in the REPL." nil)
(def ^:dynamic *2 "The result before *1." nil)
(def ^:dynamic *3 "The result before *2." nil)
(def ^:dynamic *e "The last exception in the REPL." nil)
(def ^:dynamic *clojure-version*
  "The version of Clojure that this Lisp follows."
  {:major 1 :minor 11 :incremental 1 :qualifier nil})

(defn clojure-version "The version of Clojure that this Lisp follows, as a string." [] "1.11.1")

(defn namespace-munge "The namespace's name with _ for -." [ns] (clojure.string/replace* (str ns) "-" "_" true))

(defn ns-publics
  "A map from symbols to the namespace's public vars."
  [ns]
  (into {} (remove #(private-var? (val %)) (ns-interns ns))))

(defn ns-refers
  "A map from symbols to the vars that the namespace takes from others."
  [ns]
  (merge (ns-publics 'clojure.core) (ns-referred ns)))

(defn ns-map "A map from every symbol that the namespace knows to its var." [ns] (merge (ns-refers ns) (ns-interns ns)))
(defn loaded-libs "The sorted names of all namespaces." [] (into (sorted-set) (map ns-name (all-ns))))

(defn find-var
  "The var that a qualified symbol names, or nil."
  [sym]
  (ns-resolve (symbol (namespace sym)) (symbol (name sym))))

(defn resolve
  "The var or class that the symbol names in the current namespace, or nil. Names in env count as locals."
  ([sym] (ns-resolve *ns* sym))
  ([env sym] (when-not (contains? env sym) (resolve sym))))

(defn requiring-resolve
  "Like resolve for a qualified symbol, after requiring its namespace."
  [sym]
  (require (symbol (namespace sym)))
  (resolve sym))

(defn load-file
  "Evaluates each form in the file, and gives the last value."
  [path]
  (binding [*file* path]
    (load-string (effect "source/read" {:path path}) path)))

(def ^:dynamic ^:private *loading* [])

(defn- find-source [name]
  (try (effect "source/find" {:stem (clojure.string/replace* (namespace-munge name) "." "/" true)})
       (catch FileNotFoundException e
         (throw (if-let [reason (why-unsupported name)]
                  (CompilerException. reason {:type :compiler/unsupported :symbol name})
                  e)))))

(defn- load-namespace [name]
  (when (some #{name} *loading*)
    (throw (Exception. (str "Cyclic load dependency: " (clojure.string/join " -> " (conj *loading* name))))))
  (let [{:keys [path text]} (find-source name)]
    (try (binding [*loading* (conj *loading* name) *file* path]
           (load-string text path))
         (catch Throwable e
           (when (find-ns name) (ns-loaded? name false))
           (throw e)))
    (when-not (find-ns name)
      (throw (Exception. (str path " does not define the namespace " name))))))

(defn refer
  "Makes a namespace's public names usable here without it. Options: :only, :exclude and :rename."
  [ns & {:keys [only exclude rename] :as options}]
  (let [chosen (or (:refer options) only :all)]
    (doseq [name (remove (set exclude) (if (= chosen :all) (keys (ns-publics ns)) chosen))]
      (refer-var (get rename name name) ns name))))

(defn- require-one [[name & {:keys [as as-alias] :as options}] flags]
  (when-not (symbol? name)
    (throw (IllegalArgumentException. (str "A namespace's name must be a symbol, but is " (pr-str name)))))
  (let [known (find-ns name)
        only-alias? (= (keys options) [:as-alias])]
    (cond only-alias? (create-ns name)
          (and known (library-ns? known)) nil
          (or (nil? known) (not (ns-loaded? known)) (flags :reload) (flags :reload-all)) (load-namespace name)))
  (doseq [short [as as-alias] :when short]
    (alias short name))
  (when (or (flags ::use) (:refer options))
    (refer name options)))

;; A spec is name, [name & options], or [prefix & specs].
(defn- library-specs [spec]
  (cond (not (sequential? spec)) [[spec]]
        (or (nil? (second spec)) (keyword? (second spec))) [spec]
        :else (for [[name & options] (mapcat library-specs (rest spec))]
                (cons (symbol (str (first spec) "." name)) options))))

(defn require
  "Loads namespaces: (require '[a.b-c :as c :refer [f]]) reads a/b_c.clj from this folder, src or test. Add :reload to
  load again."
  [& specs]
  (doseq [spec (mapcat library-specs (remove keyword? specs))]
    (require-one spec (set (filter keyword? specs)))))

(defn use "Like require, and refers all public names, or those under :only." [& specs] (apply require ::use specs))

(defn- refer-clojure* [& {:keys [exclude rename]}]
  (run! exclude-from-core (concat exclude (keys rename)))
  (doseq [[old new] rename] (refer-var new 'clojure.core old)))

(defn- quoted [form] (if (and (seq? form) (= 'quote (first form))) form (list 'quote form)))

(defmacro refer-clojure
  "Hides or renames names of clojure.core, with :exclude and :rename."
  [& options]
  `(refer-clojure* ~@(map quoted options)))

(defn- import* [& specs]
  (doseq [spec specs
          full (if (symbol? spec) [spec] (map #(symbol (str (first spec) "." %)) (rest spec)))
          :let [[_ package simple] (re-matches #"(?:(.*)\.)?(.*)" (str full))
                home (first (filter #(and (= package (namespace-munge %)) (not (library-ns? %))) (all-ns)))]]
    (cond home (refer-var (symbol simple) home (symbol simple))
          (not (or (resolve full) (find-ns full)))
          (throw (CompilerException. (str full " is not supported: there is no JVM")
                                     {:type :compiler/unsupported :symbol full})))))

(defmacro import
  "Makes a record or type usable by its short name. The built-in classes need no import."
  [& specs]
  `(import* ~@(map quoted specs)))

(defmacro ns
  "Makes a namespace current: (ns name doc? (:require ...) (:use ...) (:import ...) (:refer-clojure ...))."
  [name & clauses]
  `(do (in-ns '~name)
       ~@(for [[kind & specs] (filter sequential? clauses) :when (not= kind :gen-class)]
           (cons (or ({:require `require :use `use :import `import* :refer `refer :refer-clojure `refer-clojure*} kind)
                     (throw (IllegalArgumentException. (str "ns has no clause " (pr-str kind)))))
                 (map quoted specs)))
       nil))
