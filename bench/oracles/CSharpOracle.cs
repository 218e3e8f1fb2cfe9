// Prints what Roslyn binds each call to, as JSON lines. csharp.py builds and runs it.
// Arguments: the root folder, and a JSON file that lists the projects, each after those that it references.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.Json;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

record Project(string Name, string[] Sources, string[] References, string[] Usings, string[] Symbols);

record Build(string[] Assemblies, Project[] Projects);

record Place(string file, int line);

static class CSharpOracle
{
    static string root;

    static void Main(string[] args)
    {
        root = args[0];
        var build = JsonSerializer.Deserialize<Build>(File.ReadAllText(args[1]), JsonSerializerOptions.Web);
        var assemblies = build.Assemblies.Select(path => (MetadataReference)MetadataReference.CreateFromFile(path)).ToList();
        var compiled = new Dictionary<string, MetadataReference>();
        foreach (var project in build.Projects)
        {
            var references = assemblies.Concat(project.References.Select(name => compiled[name]));
            var compilation = Compile(project, references, build);
            compiled[project.Name] = compilation.ToMetadataReference();
            foreach (var tree in compilation.SyntaxTrees.Where(tree => tree.FilePath != ""))
                PrintCalls(compilation.GetSemanticModel(tree));
        }
    }

    static CSharpCompilation Compile(Project project, IEnumerable<MetadataReference> references, Build build)
    {
        var syntax = new CSharpParseOptions(LanguageVersion.Preview, preprocessorSymbols: project.Symbols);
        var trees = project.Sources.Select(path => CSharpSyntaxTree.ParseText(File.ReadAllText(path), syntax, path));
        // What MSBuild would generate. Internals are shown to every project, since nothing here is signed.
        var usings = project.Usings.Select(name => $"global using {name};");
        var friends = build.Projects.Select(
            friend => $"[assembly: System.Runtime.CompilerServices.InternalsVisibleTo(\"{friend.Name}\")]");
        var generated = CSharpSyntaxTree.ParseText(string.Join("\n", usings.Concat(friends)), syntax);
        var options = new CSharpCompilationOptions(OutputKind.DynamicallyLinkedLibrary, allowUnsafe: true);
        return CSharpCompilation.Create(project.Name, trees.Append(generated), references, options);
    }

    static void PrintCalls(SemanticModel model)
    {
        foreach (var node in model.SyntaxTree.GetRoot().DescendantNodes())
        {
            var name = CalledName(node);
            if (name == default || model.GetSymbolInfo(node).Symbol is not IMethodSymbol method)
                continue;
            if (method.MethodKind == MethodKind.DelegateInvoke || HasUnknownArgument(model, node))
                continue;
            var targets = Definitions(method).SelectMany(symbol => symbol.Locations)
                .Where(location => location.IsInSource).Select(PlaceOf).Distinct().ToList();
            // A generated member, such as a record's Deconstruct, has no name in the source.
            if (targets.Count == 0 && method.ContainingType.Locations.Any(location => location.IsInSource))
                continue;
            var site = PlaceOf(name.GetLocation());
            Console.WriteLine(JsonSerializer.Serialize(new { site.file, site.line, name = name.Text, targets }));
        }
    }

    static SyntaxToken CalledName(SyntaxNode node) => node switch
    {
        InvocationExpressionSyntax call => LastName(call.Expression),
        ObjectCreationExpressionSyntax creation => LastName(creation.Type),
        ImplicitObjectCreationExpressionSyntax creation => creation.NewKeyword,
        _ => default,
    };

    static SyntaxToken LastName(ExpressionSyntax expression) => expression switch
    {
        SimpleNameSyntax simple => simple.Identifier,
        MemberAccessExpressionSyntax member => member.Name.Identifier,
        MemberBindingExpressionSyntax member => member.Name.Identifier,
        QualifiedNameSyntax qualified => qualified.Right.Identifier,
        AliasQualifiedNameSyntax qualified => qualified.Name.Identifier,
        _ => default,
    };

    // A type from a missing package converts to anything, so the overload that is chosen for it proves nothing.
    static bool HasUnknownArgument(SemanticModel model, SyntaxNode call)
    {
        var arguments = call.ChildNodes().OfType<ArgumentListSyntax>().SelectMany(list => list.Arguments);
        return arguments.Any(argument => model.GetTypeInfo(argument.Expression).Type?.TypeKind == TypeKind.Error);
    }

    static IEnumerable<ISymbol> Definitions(IMethodSymbol called)
    {
        var method = (called.ReducedFrom ?? called).OriginalDefinition;
        if (method.MethodKind == MethodKind.Constructor)
            yield return method.ContainingType;
        if (!method.IsImplicitlyDeclared)
            yield return method;
        if (method.PartialImplementationPart is { } body)
            yield return body;
    }

    static Place PlaceOf(Location location)
    {
        var span = location.GetLineSpan();
        return new Place(Path.GetRelativePath(root, span.Path).Replace('\\', '/'), span.StartLinePosition.Line + 1);
    }
}
