// The types with which today's compiler marks what it makes. Those that are public are the ones
// that it needs to be given; the others are here so that reflection can list a member's attributes.
namespace System.Runtime.CompilerServices
{
    public static class IsExternalInit {}
    public sealed class RequiredMemberAttribute : Attribute {}

    public sealed class CompilerFeatureRequiredAttribute : Attribute
    {
        public CompilerFeatureRequiredAttribute(string featureName) { FeatureName = featureName; }
        public string FeatureName { get; }
        public bool IsOptional { get; set; }
    }

    public sealed class InterpolatedStringHandlerAttribute : Attribute {}

    sealed class NullableAttribute : Attribute
    {
        public readonly byte[] NullableFlags;
        public NullableAttribute(byte flag) { NullableFlags = new[] { flag }; }
        public NullableAttribute(byte[] flags) { NullableFlags = flags; }
    }

    sealed class NullableContextAttribute : Attribute
    {
        public readonly byte Flag;
        public NullableContextAttribute(byte flag) { Flag = flag; }
    }

    sealed class RefSafetyRulesAttribute : Attribute
    {
        public RefSafetyRulesAttribute(int version) { Version = version; }
        public int Version { get; }
    }

    sealed class ParamCollectionAttribute : Attribute {}
    sealed class PreserveBaseOverridesAttribute : Attribute {}
    sealed class RequiresLocationAttribute : Attribute {}
    sealed class ScopedRefAttribute : Attribute {}
}

namespace System.Diagnostics.CodeAnalysis
{
    public sealed class SetsRequiredMembersAttribute : Attribute {}
}
