package dev.retrofuse.agent.weave;

import dev.retrofuse.agent.config.Selector;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Spring's JDK proxy is no subtype of its bean's class, yet a rule on that class must run at the proxy. */
final class BeansBehindProxies {
    private final SelectorIndex index;
    private final Outlines outlines;

    BeansBehindProxies(SelectorIndex index, Outlines outlines) {
        this.index = index;
        this.outlines = outlines;
    }

    /** The selectors that want this method of some bean that the proxy could stand for. */
    List<Selector> claimsOn(@Nullable ClassLoader loader, TypeHierarchy proxy, Outline.Method method) {
        List<Selector> claims = new ArrayList<>(index.methodNames.selectorsFor(method.name));
        // A bean's class loads before its proxy is made, so an annotated one has been met by now.
        claims.removeIf(selector -> selector.annotation != null);
        claims.addAll(index.ofAnnotatedTypes);
        claims.removeIf(selector -> !wants(selector, loader, proxy, method));
        return claims;
    }

    private boolean wants(Selector selector, @Nullable ClassLoader loader, TypeHierarchy proxy, Outline.Method method) {
        TypeHierarchy bean = outlines.hierarchyOf(loader, selector.pattern.type);
        for (Outline implemented : proxy.outlines()) {
            boolean isBeans = implemented.isInterface
                    && (selector.pattern.type.isExact()
                            ? bean != null && bean.names().contains(implemented.name)
                            : !implemented.name.startsWith("org.springframework."));
            if (isBeans
                    && implemented.methods.stream().anyMatch(declared -> declared.signature.equals(method.signature))) {
                return selector.annotation == null
                        ? method.matches(selector.pattern)
                        : bean != null && bean.signaturesOf(selector).contains(method.signature);
            }
        }
        return false;
    }
}
