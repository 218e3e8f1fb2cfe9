// Call truth for Java, from javac.
//
//   java bench/oracles/JavaOracle.java FOLDER [JAVAC_ARGUMENT...]
//
// Give dependencies with `-cp`. For a module of the JDK itself, give `--patch-module NAME=FOLDER`.
// Left unjudged: `super(...)`, `this(...)`, and generated members such as `values()`.

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.ParameterizedTypeTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.type.TypeKind;
import javax.tools.ToolProvider;

public class JavaOracle {
    public static void main(String[] arguments) throws IOException {
        if (arguments.length == 0) {
            System.err.println("usage: java JavaOracle.java FOLDER [JAVAC_ARGUMENT...]");
            System.exit(2);
        }
        var root = Path.of(arguments[0]).toRealPath();
        // Attribution goes on after an error, and no annotation processor of the project's is run.
        var options = new ArrayList<>(List.of("-XDshould-stop.ifError=FLOW", "-proc:none", "-encoding", "UTF-8"));
        options.addAll(List.of(arguments).subList(1, arguments.length));

        var compiler = ToolProvider.getSystemJavaCompiler();
        var manager = compiler.getStandardFileManager(null, null, null);
        var sources = manager.getJavaFileObjectsFromPaths(sourcesIn(root));
        var task = (JavacTask) compiler.getTask(null, manager, null, options, null, sources);
        var project = new Project(root, Trees.instance(task), new HashMap<>());
        var units = task.parse();
        task.analyze();

        for (var unit : units) {
            new Definitions(project, unit).scan(unit, null);
        }
        for (var unit : units) {
            new Calls(project, unit).scan(unit, null);
        }
    }

    static List<Path> sourcesIn(Path root) throws IOException {
        try (var paths = Files.walk(root)) {
            return paths.filter(path -> path.toString().endsWith(".java") && !path.endsWith("module-info.java")).toList();
        }
    }

    record Project(Path root, Trees trees, Map<Element, Place> definitions) {}

    record Place(String file, long line) {
        String jsonFields() {
            var escaped = file.replace("\\", "\\\\").replace("\"", "\\\"");
            return "\"file\": \"%s\", \"line\": %d".formatted(escaped, line);
        }
    }

    abstract static class Source extends TreePathScanner<Void, Void> {
        final Project project;
        final CompilationUnitTree unit;
        final String text;

        Source(Project project, CompilationUnitTree unit) throws IOException {
            this.project = project;
            this.unit = unit;
            text = unit.getSourceFile().getCharContent(true).toString();
        }

        int start(Tree tree) {
            return (int) project.trees().getSourcePositions().getStartPosition(unit, tree);
        }

        /** Negative for a tree that the compiler made up. */
        int end(Tree tree) {
            return (int) project.trees().getSourcePositions().getEndPosition(unit, tree);
        }

        Element currentElement() {
            return project.trees().getElement(getCurrentPath());
        }

        Element elementOf(Tree child) {
            return project.trees().getElement(new TreePath(getCurrentPath(), child));
        }

        Place placeOf(int offset) {
            var file = project.root().relativize(Path.of(unit.getSourceFile().toUri()));
            return new Place(file.toString(), unit.getLineMap().getLineNumber(offset));
        }
    }

    /** A tree does not say where its name is, so the name is searched for after the modifiers. */
    static class Definitions extends Source {
        Definitions(Project project, CompilationUnitTree unit) throws IOException {
            super(project, unit);
        }

        @Override
        public Void visitClass(ClassTree tree, Void unused) {
            if (!tree.getSimpleName().isEmpty()) {
                define(tree, tree.getModifiers(), tree.getSimpleName(), "\\b");
            }
            return super.visitClass(tree, unused);
        }

        @Override
        public Void visitMethod(MethodTree tree, Void unused) {
            var owner = (ClassTree) getCurrentPath().getParentPath().getLeaf();
            boolean isConstructor = tree.getReturnType() == null;
            define(tree, tree.getModifiers(), isConstructor ? owner.getSimpleName() : tree.getName(), "\\s*[({]");
            return super.visitMethod(tree, unused);
        }

        void define(Tree tree, Tree modifiers, CharSequence name, String following) {
            var written = Pattern.compile("\\b" + Pattern.quote(name.toString()) + following).matcher(text);
            if (end(tree) > 0 && written.find(Math.max(end(modifiers), start(tree)))) {
                project.definitions().put(currentElement(), placeOf(written.start()));
            }
        }
    }

    static class Calls extends Source {
        Calls(Project project, CompilationUnitTree unit) throws IOException {
            super(project, unit);
        }

        @Override
        public Void visitMethodInvocation(MethodInvocationTree tree, Void unused) {
            var callee = elementOf(tree.getMethodSelect());
            if (callee != null && callee.getKind() == ElementKind.METHOD) {
                print(tree.getMethodSelect(), callee);
            }
            return super.visitMethodInvocation(tree, unused);
        }

        @Override
        public Void visitNewClass(NewClassTree tree, Void unused) {
            Tree name = tree.getIdentifier();
            if (name instanceof ParameterizedTypeTree generic) {
                name = generic.getType();
            }
            var type = elementOf(name);
            if (type != null && type.asType().getKind() == TypeKind.DECLARED) {
                print(name, type, constructorOf(tree));
            }
            return super.visitNewClass(tree, unused);
        }

        /** For an anonymous class, the one that its generated constructor calls. */
        Element constructorOf(NewClassTree creation) {
            var constructor = currentElement();
            if (creation.getClassBody() == null || constructor == null) {
                return constructor;
            }
            if (project.trees().getTree(constructor) instanceof MethodTree generated
                    && generated.getBody().getStatements().get(0) instanceof ExpressionStatementTree superCall) {
                return elementOf(superCall.getExpression());
            }
            return constructor;
        }

        void print(Tree callee, Element... targets) {
            var name = callee instanceof MemberSelectTree member ? member.getIdentifier().toString() : callee.toString();
            if (end(callee) < 0 || !text.startsWith(name, end(callee) - name.length())) {
                return;
            }
            var places = Arrays.stream(targets).map(project.definitions()::get).filter(Objects::nonNull).toList();
            boolean isGenerated = places.isEmpty() && project.definitions().containsKey(targets[0].getEnclosingElement());
            if (isGenerated) {
                return;
            }
            var listed = places.stream().map(place -> "{" + place.jsonFields() + "}").toList();
            var site = placeOf(end(callee) - 1);
            System.out.printf("{%s, \"name\": \"%s\", \"targets\": %s}%n", site.jsonFields(), name, listed);
        }
    }
}
