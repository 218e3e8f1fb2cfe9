// A compiler plugin that writes what K2 resolves each call to, as JSON lines. kotlin.py builds and runs it.
// ORACLE_ROOT is the project's folder, and ORACLE_OUT the file to write.
@file:OptIn(ExperimentalCompilerApi::class, SymbolInternals::class)

import com.intellij.psi.PsiElement
import java.io.File
import org.jetbrains.kotlin.KtFakeSourceElementKind
import org.jetbrains.kotlin.compiler.plugin.CompilerPluginRegistrar
import org.jetbrains.kotlin.compiler.plugin.ExperimentalCompilerApi
import org.jetbrains.kotlin.config.CompilerConfiguration
import org.jetbrains.kotlin.diagnostics.DiagnosticReporter
import org.jetbrains.kotlin.fir.FirSession
import org.jetbrains.kotlin.fir.analysis.checkers.MppCheckerKind
import org.jetbrains.kotlin.fir.analysis.checkers.context.CheckerContext
import org.jetbrains.kotlin.fir.analysis.checkers.declaration.DeclarationCheckers
import org.jetbrains.kotlin.fir.analysis.checkers.declaration.FirDeclarationChecker
import org.jetbrains.kotlin.fir.analysis.checkers.expression.ExpressionCheckers
import org.jetbrains.kotlin.fir.analysis.checkers.expression.FirExpressionChecker
import org.jetbrains.kotlin.fir.analysis.extensions.FirAdditionalCheckersExtension
import org.jetbrains.kotlin.fir.declarations.FirDeclaration
import org.jetbrains.kotlin.fir.declarations.FirDeclarationOrigin
import org.jetbrains.kotlin.fir.declarations.expectForActual
import org.jetbrains.kotlin.fir.expressions.*
import org.jetbrains.kotlin.fir.extensions.FirExtensionRegistrar
import org.jetbrains.kotlin.fir.extensions.FirExtensionRegistrarAdapter
import org.jetbrains.kotlin.fir.references.FirResolvedErrorReference
import org.jetbrains.kotlin.fir.references.FirResolvedNamedReference
import org.jetbrains.kotlin.fir.resolve.toClassLikeSymbol
import org.jetbrains.kotlin.fir.symbols.FirBasedSymbol
import org.jetbrains.kotlin.fir.symbols.SymbolInternals
import org.jetbrains.kotlin.fir.symbols.impl.*
import org.jetbrains.kotlin.fir.types.*
import org.jetbrains.kotlin.fir.unwrapFakeOverridesOrDelegated
import org.jetbrains.kotlin.psi
import org.jetbrains.kotlin.psi.KtSimpleNameExpression
import org.jetbrains.kotlin.resolve.multiplatform.ExpectActualMatchingCompatibility.MatchedSuccessfully

class Registrar : CompilerPluginRegistrar() {
    override val pluginId = "oracle"
    override val supportsK2 = true

    override fun ExtensionStorage.registerExtensions(configuration: CompilerConfiguration) {
        FirExtensionRegistrarAdapter.registerExtension(object : FirExtensionRegistrar() {
            override fun ExtensionRegistrarContext.configurePlugin() {
                +::Checkers
            }
        })
    }
}

class Checkers(session: FirSession) : FirAdditionalCheckersExtension(session) {
    override val expressionCheckers = object : ExpressionCheckers() {
        override val functionCallCheckers = setOf(CallWriter)
    }
    override val declarationCheckers = object : DeclarationCheckers() {
        override val basicDeclarationCheckers = setOf(ActualWriter)
    }
}

// Writes each `actual` with its `expect`. As with a prototype and its body, a call of one is a call of both.
object ActualWriter : FirDeclarationChecker<FirDeclaration>(MppCheckerKind.Platform) {
    context(context: CheckerContext, reporter: DiagnosticReporter)
    override fun check(declaration: FirDeclaration) {
        val expected = declaration.symbol.expectForActual?.get(MatchedSuccessfully).orEmpty()
            .filter { it.origin == FirDeclarationOrigin.Source }
        if (expected.isNotEmpty()) write("{\"same\": ${places(expected + declaration.symbol)}}")
    }
}

object CallWriter : FirExpressionChecker<FirFunctionCall>(MppCheckerKind.Common) {
    context(context: CheckerContext, reporter: DiagnosticReporter)
    override fun check(expression: FirFunctionCall) {
        if (expression.origin == FirFunctionCallOrigin.Operator || expression is FirImplicitInvokeCall) return
        val reference = expression.calleeReference
        if (reference !is FirResolvedNamedReference || reference is FirResolvedErrorReference) return
        val name = reference.source.psi as? KtSimpleNameExpression ?: return
        val callee = (reference.resolvedSymbol as? FirFunctionSymbol<*>)?.fir?.unwrapFakeOverridesOrDelegated()?.symbol ?: return
        if (hasUnknownOperand(expression) || isGenerated(callee)) return
        val targets = places(definitions(callee, context.session))
        write("{${place(name)}, \"name\": ${quoted(name.text)}, \"targets\": $targets}")
    }

    // A type from a missing library fits anything, so the overload that is chosen for it proves nothing.
    private fun hasUnknownOperand(call: FirFunctionCall): Boolean {
        val operands = call.arguments + listOfNotNull(call.explicitReceiver)
        return operands.any { it.resolvedType is ConeErrorType }
    }

    // A data class's `copy` and an enum's `values` have no name in the source.
    private fun isGenerated(callee: FirFunctionSymbol<*>) = !creates(callee) && callee.source?.kind is KtFakeSourceElementKind

    private fun creates(callee: FirFunctionSymbol<*>) =
        callee is FirConstructorSymbol || callee.origin == FirDeclarationOrigin.SamConstructor

    private fun definitions(callee: FirFunctionSymbol<*>, session: FirSession): List<FirBasedSymbol<*>> {
        if (!creates(callee)) return listOf(callee)
        return listOfNotNull(callee, callee.resolvedReturnType.toClassLikeSymbol(session))
    }
}

private val root = File(System.getenv("ORACLE_ROOT"))
private val out = File(System.getenv("ORACLE_OUT")).outputStream()

private fun write(row: String) = out.write("$row\n".toByteArray())

private fun places(symbols: List<FirBasedSymbol<*>>): String {
    val inProject = symbols.mapNotNull { it.source.psi }.mapNotNull(::place)
    return inProject.distinct().joinToString(prefix = "[", postfix = "]") { "{$it}" }
}

private fun place(element: PsiElement): String? {
    val file = File(element.containingFile.virtualFile.path)
    if (!file.startsWith(root)) return null
    val line = element.containingFile.viewProvider.contents.take(element.textOffset).count { it == '\n' } + 1
    return "\"file\": ${quoted(file.relativeTo(root).invariantSeparatorsPath)}, \"line\": $line"
}

private fun quoted(text: String) = "\"" + text.replace("\\", "\\\\").replace("\"", "\\\"") + "\""
