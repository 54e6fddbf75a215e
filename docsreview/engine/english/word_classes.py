"""The closed classes of English words, and the telltale words of other languages."""


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def pairs(text: str) -> dict[str, str]:
    """Of words written as `key:value`."""
    return {key: value for key, _, value in (pair.partition(":") for pair in text.split())}


ARTICLES = words("a an the")
POSSESSIVES = words("my your his her its our their")
DETERMINERS = ARTICLES | POSSESSIVES | words("this that these those each every any some all no another both either")
PREPOSITIONS = words(
    """about above across after against along among around as at before behind below beside between beyond by despite
    during except for from in inside into like near of off on onto out outside over past per since than through
    throughout to toward towards under unlike until up upon via with within without"""
)
CONJUNCTIONS = words(
    """and or but nor so yet if unless because although though while whereas when whenever where wherever whether
    once then else otherwise that which who whom whose what why how"""
)
SUBJECTS = words("i you he she it we they there")
OBJECTS = words("me you him her it us them itself themselves")
MODALS = words("can cannot could may might must shall should will would")
NEGATED_MODALS = words("can't couldn't mustn't shouldn't won't wouldn't don't doesn't didn't")
FORMS_OF_BE = words("am is are was were be been being")
AUXILIARIES = MODALS | FORMS_OF_BE | words("do does did has have had")
ADVERBS = words(
    """not also always never only still just now often already even ever again actually simply usually automatically
    currently typically generally normally really probably easily safely first then"""
)
FUNCTION_WORDS = DETERMINERS | PREPOSITIONS | CONJUNCTIONS | SUBJECTS | OBJECTS | AUXILIARIES | ADVERBS
SURELY_ENGLISH = words("the and of to is are that this with for it be not from by you we if will can which or")

# Frequent in French, Spanish, Portuguese, Italian, German, Dutch, the Nordic and Slavic languages, Turkish,
# Indonesian or Latin filler text, and not in English or in code.
SURELY_FOREIGN = words(
    """le les une des du et est sont pour dans avec sur cette ces vous nous votre vos qui que pas aux mais voici tous
    el los las una unos con para por como pero esta este estos puede tiene cuando donde sus
    uma um dos das com seu sua pode quando mais isso pelo pela ao nas nos
    il gli della delle degli nel nella che questo questa sono anche alla dei
    der die und ist nicht ein eine einen einem einer mit von zu den dem auf wird werden sie auch oder wenn sind kann
    het een niet voor zijn wordt deze naar dat ook worden
    och att som det eller inte ikke til kan
    jest oraz nie dla aby jak czy jsou nebo
    bir ile veya olarak yang dan untuk dengan ini dari tidak
    lorem ipsum dolor amet consectetur adipiscing elit aliqua"""
) - {"com", "die", "dos", "nos", "det", "ini", "dat", "der", "den", "est", "el"}
