// What $"..." compiles to.
using System;
using System.Runtime.CompilerServices;
using System.Text;
using Tenpin.Shim;

namespace System.Runtime.CompilerServices
{
    [InterpolatedStringHandler]
    public ref struct DefaultInterpolatedStringHandler
    {
        const int GuessedHoleLength = 11;
        StringBuilderAdditions.AppendInterpolatedStringHandler text;

        public DefaultInterpolatedStringHandler(int literalLength, int formattedCount)
            : this(literalLength, formattedCount, null) {}

        public DefaultInterpolatedStringHandler(int literalLength, int formattedCount, IFormatProvider provider)
        {
            var builder = new StringBuilder(literalLength + formattedCount * GuessedHoleLength);
            text = new StringBuilderAdditions.AppendInterpolatedStringHandler(0, 0, builder, provider);
        }

        public void AppendLiteral(string value) => text.AppendLiteral(value);
        public void AppendFormatted(string value) => text.AppendFormatted(value);
        public void AppendFormatted<T>(T value) => text.AppendFormatted(value, 0, null);
        public void AppendFormatted<T>(T value, string format) => text.AppendFormatted(value, 0, format);
        public void AppendFormatted<T>(T value, int alignment) => text.AppendFormatted(value, alignment, null);
        public void AppendFormatted<T>(T value, int alignment, string format) => text.AppendFormatted(value, alignment, format);
        public void AppendFormatted(string value, int alignment = 0, string format = null) => text.AppendFormatted(value, alignment, format);
        public void AppendFormatted(object value, int alignment = 0, string format = null) => text.AppendFormatted(value, alignment, format);
        public void AppendFormatted(ReadOnlySpan<char> value) => text.AppendFormatted(value);
        public void AppendFormatted(ReadOnlySpan<char> value, int alignment = 0, string format = null) => text.AppendFormatted(value, alignment, format);

        public override string ToString() => text.Builder?.ToString() ?? "";

        public string ToStringAndClear()
        {
            string result = ToString();
            text.Builder?.Clear();
            return result;
        }
    }
}

namespace Tenpin.Shim
{
    partial class StringBuilderAdditions
    {
        // By the time that these are called, the handler has appended everything.
        public StringBuilder Append(ref AppendInterpolatedStringHandler handler) => Self;
        public StringBuilder Append(IFormatProvider provider, ref AppendInterpolatedStringHandler handler) => Self;
        public StringBuilder AppendLine(ref AppendInterpolatedStringHandler handler) => Self.AppendLine();
        public StringBuilder AppendLine(IFormatProvider provider, ref AppendInterpolatedStringHandler handler) => Self.AppendLine();

        public struct AppendInterpolatedStringHandler
        {
            internal readonly StringBuilder Builder;
            readonly IFormatProvider provider;

            public AppendInterpolatedStringHandler(int literalLength, int formattedCount, StringBuilder builder)
                : this(literalLength, formattedCount, builder, null) {}

            public AppendInterpolatedStringHandler(int literalLength, int formattedCount, StringBuilder builder, IFormatProvider provider)
            {
                Builder = builder;
                this.provider = provider;
            }

            public void AppendLiteral(string value) => Builder.Append(value);
            public void AppendFormatted(string value) => AppendFormatted<object>(value, 0, null);
            public void AppendFormatted<T>(T value) => AppendFormatted(value, 0, null);
            public void AppendFormatted<T>(T value, string format) => AppendFormatted(value, 0, format);
            public void AppendFormatted<T>(T value, int alignment) => AppendFormatted(value, alignment, null);
            public void AppendFormatted(string value, int alignment, string format) => AppendFormatted<object>(value, alignment, format);
            public void AppendFormatted(object value, int alignment, string format) => AppendFormatted<object>(value, alignment, format);
            public void AppendFormatted(ReadOnlySpan<char> value) => Builder.Append(value);
            public void AppendFormatted(ReadOnlySpan<char> value, int alignment, string format) => Pad(value.ToString(), alignment);

            // As on .NET, the plain {number} makes no box.
            public void AppendFormatted<T>(T value, int alignment, string format)
            {
                bool isPlain = Kind<T>.IsPrimitive && format == null && provider == null;
                Pad((isPlain ? value.ToString() : Format(value, format)) ?? "", alignment);
            }

            string Format(object value, string format)
            {
                if (provider?.GetFormat(typeof(ICustomFormatter)) is ICustomFormatter custom)
                    return custom.Format(format, value, provider);
                return value is IFormattable formattable ? formattable.ToString(format, provider) : value?.ToString();
            }

            void Pad(string text, int alignment) =>
                Builder.Append(alignment == 0 ? text : alignment > 0 ? text.PadLeft(alignment) : text.PadRight(-alignment));

            static class Kind<T>
            {
                public static readonly bool IsPrimitive = typeof(T).IsPrimitive;
            }
        }
    }
}
