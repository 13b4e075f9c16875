// Reads the keys of natives, as method_key() spells them. Prints Type.Method for each whose method has IL.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;

static class Replaced
{
    const BindingFlags Declared = BindingFlags.DeclaredOnly | BindingFlags.Public | BindingFlags.NonPublic |
                                  BindingFlags.Static | BindingFlags.Instance;

    static readonly Dictionary<Type, string> Keywords = new Dictionary<Type, string> {
        {typeof(void), "void"}, {typeof(bool), "bool"}, {typeof(char), "char"}, {typeof(sbyte), "sbyte"},
        {typeof(byte), "byte"}, {typeof(short), "short"}, {typeof(ushort), "ushort"}, {typeof(int), "int"},
        {typeof(uint), "uint"}, {typeof(long), "long"}, {typeof(ulong), "ulong"}, {typeof(float), "float"},
        {typeof(double), "double"}, {typeof(string), "string"}, {typeof(object), "object"},
        {typeof(IntPtr), "intptr"}, {typeof(UIntPtr), "uintptr"},
    };

    static string Spell(Type type)
    {
        if (type.HasElementType)
            return Spell(type.GetElementType()) + (type.IsByRef ? "&" : type.IsPointer ? "*" : "[]");
        if (type.IsGenericParameter)
            return type.DeclaringMethod == null ? type.Name : "!!" + type.GenericParameterPosition;
        if (type.IsGenericType)
            return type.GetGenericTypeDefinition().FullName + "<" + Spell(type.GetGenericArguments()) + ">";
        return Keywords.TryGetValue(type, out string keyword) ? keyword : type.FullName.Replace('+', '/');
    }

    static string Spell(IEnumerable<Type> types) => string.Join(",", types.Select(Spell));

    static void Main()
    {
        var library = new[] {typeof(object).Assembly, typeof(Uri).Assembly, typeof(Enumerable).Assembly};
        for (string key; (key = Console.ReadLine()) != null;) {
            string[] halves = key.Split(':');
            Type type = library.Select(each => each.GetType(halves[0].Replace('/', '+'))).FirstOrDefault(each => each != null);
            MethodBase method = type?.GetMembers(Declared).OfType<MethodBase>().FirstOrDefault(
                each => each.Name + "(" + Spell(each.GetParameters().Select(p => p.ParameterType)) + ")" == halves[1]);
            if (method == null)
                Console.Error.WriteLine(key);
            else if (method.GetMethodBody() != null)
                Console.WriteLine(type.Name.Split('`')[0] + "." + method.Name.TrimStart('.'));
        }
    }
}
